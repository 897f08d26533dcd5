#ifndef PT_SESSION_EXECUTE_H
#define PT_SESSION_EXECUTE_H

#include "session/target.h"
#include "sys/real.h"

#include <unistd.h>

/* Newer than some of the headers that we build with. */
int execveat(int dir, const char *path, char *const argv[], char *const envp[],
             int flags);

/* A call of one of the exec functions. Any of its pointers may be bad. */
struct exec_call {
	enum real_function function;
	struct target_name name;
	char *const *argv;
	char *const *envp;
};

/* Makes the call, and traces the new program or records why it cannot. */
int traced_exec(const struct exec_call *call);

#endif
