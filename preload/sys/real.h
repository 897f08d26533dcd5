#ifndef PT_SYS_REAL_H
#define PT_SYS_REAL_H

/*
 * The functions that our wrappers hide, found at their first use, after
 * symbols_start(). REAL(name) is NULL where this libc lacks the function.
 */

#include "sys/symbols.h"

/* clang-format off */
#define WRAPPED_FUNCTIONS(X) \
	X(fork) X(_Fork) X(vfork) X(daemon) X(forkpty) \
	X(execv) X(execve) X(execvp) X(execvpe) X(fexecve) X(execveat) \
	X(posix_spawn) X(posix_spawnp) X(system) X(popen) X(pclose) \
	X(waitpid) X(wait4) X(waitid) \
	X(_exit) X(quick_exit) X(prctl) X(syscall)
/* clang-format on */

#define AS_ENUMERATOR(name) REAL_##name,
enum real_function {
	WRAPPED_FUNCTIONS(AS_ENUMERATOR) REAL_COUNT
};
#undef AS_ENUMERATOR

void *real_address(enum real_function function);

/* Looks them all up now, so that each forked child does not have to. */
void real_find_all(void);

#define REAL(name) ((typeof(name) *)real_address(REAL_##name))

/* Another function of libc, looked up anew each time. */
#define LIBC(name) ((typeof(name) *)symbol_after_us(#name, DEFAULT_VERSION))

/* Marks what the library exports. tests/fixtures/symbols lists it. */
#define PT_EXPORT __attribute__((visibility("default")))

#endif
