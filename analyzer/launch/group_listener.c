#include "launch/group_listener.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* What `ps` shows. */
#define PROCESS_NAME "signal-witness"

enum {
	ANSWER_TIMEOUT_MS = 1000
};

/*
 * With our name, it would be signalled by `pkill phasetrace` too, which would
 * look like a signal to the group.
 */
static void take_own_name(void)
{
	char *arguments = program_invocation_name;

	prctl(PR_SET_NAME, PROCESS_NAME);
	if (environ && environ[0] > arguments)
		strncpy(arguments, PROCESS_NAME, environ[0] - arguments - 1);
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

struct group_listener listener_start(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return (struct group_listener){ 0 };

	/* A fork with no exit signal, which only __WCLONE waits for. */
	pid_t pid = (pid_t)syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
	close(ends[pid == 0 ? 0 : 1]);
	if (pid == 0)
		answer_questions(ends[1]);
	if (pid > 0)
		return (struct group_listener){ pid, ends[0] };
	close(ends[0]);
	return (struct group_listener){ 0 };
}

/* The kernel signals a group's newest process first, so there is no race. */
bool listener_received(struct group_listener *listener, int signal)
{
	struct pollfd answer = { .fd = listener->socket, .events = POLLIN };
	unsigned char byte = signal;

	if (!listener->pid)
		return false;
	if (send(answer.fd, &byte, 1, MSG_NOSIGNAL) == 1 &&
	    poll(&answer, 1, ANSWER_TIMEOUT_MS) == 1 &&
	    read(answer.fd, &byte, 1) == 1)
		return byte;
	kill(listener->pid, SIGKILL);
	listener_stop(listener);
	return false;
}

/* It must exit normally: an outer run would show a killed process as failed. */
void listener_request_exit(const struct group_listener *listener)
{
	if (!listener->pid)
		return;
	shutdown(listener->socket, SHUT_WR);
	kill(listener->pid, SIGCONT);
}

void listener_stop(struct group_listener *listener)
{
	if (!listener->pid)
		return;
	listener_request_exit(listener);
	waitpid(listener->pid, NULL, __WCLONE);
	close(listener->socket);
	*listener = (struct group_listener){ 0 };
}
