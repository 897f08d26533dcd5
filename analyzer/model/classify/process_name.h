#ifndef PT_MODEL_CLASSIFY_PROCESS_NAME_H
#define PT_MODEL_CLASSIFY_PROCESS_NAME_H

/*
 * What every output calls a process. A name always starts with `process->tool`,
 * never with argv[0], so /bin/sh is "dash" in every view. The functions append
 * raw text, which the caller escapes.
 */

#include "base/buffer.h"
#include "model/run.h"

/* The usual name: by unit, or else by command. */
void add_process_name(struct buffer *text, const struct run *run,
                      const struct process *process);

/*
 * True for "cc1 main.c". False for a shell or a utility that only inherited its
 * unit, since "rm -f main.o" says more than "rm main.c".
 */
bool is_named_by_unit(const struct run *run, const struct process *process);

/* "cc1 main.c", or just "make" for a process without a unit. */
void add_tool_and_unit(struct buffer *text, const struct process *process);

/* For short lists: an unknown program shows its output, or else its command. */
void add_brief_name(struct buffer *text, const struct process *process);

/* "rm -f main.o": the tool and its arguments, cut to 200 bytes. */
void add_process_command(struct buffer *text, const struct process *process);

/* The same, cut at 60 bytes, to follow another name as a hint. */
void add_short_command(struct buffer *text, const struct process *process);

/* For a command that is not a process of the run. Cut at 200 bytes. */
void add_command_words(struct buffer *text, const char *program,
                       const char *const *args);

#endif
