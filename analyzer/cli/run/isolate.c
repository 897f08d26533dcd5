#include "cli/run/isolate.h"

#include "base/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void exit_without_memory(void)
{
	_exit(ENOMEM);
}

const char *isolate(void (*work)(void *context), void *context)
{
	int status = 0;

	fflush(stderr);
	pid_t child = fork();
	if (child < 0)
		return strerror(errno);
	if (child == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		memory_on_exhaustion(exit_without_memory);
		work(context);
		fflush(stderr);
		_exit(0);
	}

	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	if (WIFSIGNALED(status))
		return WTERMSIG(status) == SIGKILL
		               ? "killed, perhaps for lack of memory"
		               : strsignal(WTERMSIG(status));
	if (WEXITSTATUS(status) == ENOMEM)
		return "out of memory";
	return status ? "an internal error" : NULL;
}
