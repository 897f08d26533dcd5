#include "launch/witness.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define WITNESS_NAME "signal-witness"

enum {
	ANSWER_TIMEOUT_MS = 1000
};

/* Else `pkill -f phasetrace` would look like a signal to the group. */
static void take_own_name(void)
{
	char *arguments = program_invocation_name;

	prctl(PR_SET_NAME, WITNESS_NAME);
	if (environ && environ[0] > arguments)
		strncpy(arguments, WITNESS_NAME, environ[0] - arguments - 1);
}

static _Noreturn void answer_questions(int socket)
{
	unsigned char signal;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	take_own_name();
	while (read(socket, &signal, 1) == 1) {
		sigset_t wanted;

		sigemptyset(&wanted);
		sigaddset(&wanted, signal);
		bool seen = sigtimedwait(&wanted, NULL,
		                         &(struct timespec){ 0 }) == signal;
		if (write(socket, &seen, 1) != 1)
			break;
	}
	for (;;)
		syscall(SYS_exit, 0);
}

struct witness witness_start(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return (struct witness){ 0 };

	/* A fork with no exit signal, which only __WCLONE waits for. */
	pid_t pid = (pid_t)syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
	close(ends[pid == 0 ? 0 : 1]);
	if (pid == 0)
		answer_questions(ends[1]);
	if (pid > 0)
		return (struct witness){ pid, ends[0] };
	close(ends[0]);
	return (struct witness){ 0 };
}

/* The kernel signals a group's youngest first, so it has the signal by now. */
bool witness_saw(struct witness *witness, int signal)
{
	struct pollfd answer = { .fd = witness->socket, .events = POLLIN };
	unsigned char byte = signal;

	if (!witness->pid)
		return false;
	if (send(answer.fd, &byte, 1, MSG_NOSIGNAL) == 1 &&
	    poll(&answer, 1, ANSWER_TIMEOUT_MS) == 1 &&
	    read(answer.fd, &byte, 1) == 1)
		return byte;
	kill(witness->pid, SIGKILL);
	witness_stop(witness);
	return false;
}

/* Killed, it would be a failed step in the trace of an outer run. */
void witness_dismiss(const struct witness *witness)
{
	if (!witness->pid)
		return;
	shutdown(witness->socket, SHUT_WR);
	kill(witness->pid, SIGCONT);
}

void witness_stop(struct witness *witness)
{
	if (!witness->pid)
		return;
	witness_dismiss(witness);
	waitpid(witness->pid, NULL, __WCLONE);
	close(witness->socket);
	*witness = (struct witness){ 0 };
}
