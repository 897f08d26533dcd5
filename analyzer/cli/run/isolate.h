#ifndef PT_CLI_RUN_ISOLATE_H
#define PT_CLI_RUN_ISOLATE_H

/*
 * Calls `work` in a child process and waits for it, so that a crash or the OOM
 * killer cannot cost `run` its command's exit status. Returns NULL, or why the
 * work was not finished, valid until the next call.
 */
const char *isolate(void (*work)(void *context), void *context);

#endif
