#include "launch/signals.h"

#include "base/clock.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool is_ignored(int signal)
{
	struct sigaction action;

	return sigaction(signal, NULL, &action) == 0 &&
	       action.sa_handler == SIG_IGN;
}

void signals_take_over(struct signals *signals)
{
	sigset_t all;

	*signals = (struct signals){ .children_ignored = is_ignored(SIGCHLD) };
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &signals->inherited_mask);
	/* While it is ignored, the kernel keeps no exit status for us. */
	if (signals->children_ignored)
		signal(SIGCHLD, SIG_DFL);
	signals->listener = listener_start();
}

void signals_restore(const struct signals *signals)
{
	if (signals->children_ignored)
		signal(SIGCHLD, SIG_IGN);
	sigprocmask(SIG_SETMASK, &signals->inherited_mask, NULL);
}

static bool asks_to_end(int signal)
{
	return signal == SIGINT || signal == SIGTERM || signal == SIGHUP ||
	       signal == SIGQUIT;
}

static bool asks_to_stop(int signal)
{
	return signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

static bool went_to_group(struct signals *signals, const siginfo_t *info)
{
	int signal = info->si_signo;
	bool typed =
		info->si_code == SI_KERNEL &&
		(signal == SIGINT || signal == SIGQUIT || signal == SIGTSTP);

	return listener_received(&signals->listener, signal) || typed;
}

static void pass_on(pid_t command, const siginfo_t *info)
{
	if (info->si_code == SI_QUEUE)
		sigqueue(command, info->si_signo, info->si_value);
	else
		kill(command, info->si_signo);
}

bool signals_wait(struct signals *signals, pid_t command, int64_t timeout_ns)
{
	struct timespec timeout = clock_span(timeout_ns);
	siginfo_t info;
	sigset_t all;

	sigfillset(&all);
	int signal = sigtimedwait(&all, &info, &timeout);
	if (signal < 0)
		return false;
	/* Our own writes raise SIGPIPE and SIGXFSZ. */
	if (signal == SIGCHLD ||
	    (info.si_code == SI_USER && info.si_pid == getpid()))
		return true;

	if (asks_to_end(signal) && !is_ignored(signal))
		signals->interruption = signal;
	if (asks_to_stop(signal) || signal == SIGCONT)
		signals->asked_to_stop = signal != SIGCONT;
	signals->continued |= signal == SIGCONT;

	bool shared = went_to_group(signals, &info);
	if (command && !(shared && getpgid(command) == getpgrp()))
		pass_on(command, &info);
	return true;
}

/* Takes the default action of `number` now. */
static void raise_default(int number)
{
	struct sigaction before, fallback = { .sa_handler = SIG_DFL };
	sigset_t only;

	sigemptyset(&only);
	sigaddset(&only, number);
	bool changed = sigaction(number, &fallback, &before) == 0;
	kill(getpid(), number);
	pthread_sigmask(SIG_UNBLOCK, &only, NULL);
	pthread_sigmask(SIG_BLOCK, &only, NULL);
	if (changed)
		sigaction(number, &before, NULL);
}

/*
 * A command that took the terminal for a group of its own gets Ctrl-Z without
 * us, while the user's shell waits for us alone.
 */
static void follow_in_terminal(pid_t group, int stop_signal)
{
	int terminal = open("/dev/tty", O_RDONLY | O_NOCTTY | O_CLOEXEC);

	if (terminal < 0)
		return;
	if (tcgetpgrp(terminal) == group) {
		raise_default(stop_signal);
		if (tcgetpgrp(terminal) == getpgrp())
			tcsetpgrp(terminal, group);
		killpg(group, SIGCONT);
	}
	close(terminal);
}

static bool continue_is_pending(void)
{
	sigset_t pending;

	sigpending(&pending);
	return sigismember(&pending, SIGCONT);
}

bool signals_take_continued(struct signals *signals)
{
	bool continued = signals->continued || continue_is_pending();

	signals->continued = false;
	return continued;
}

void signals_follow_stop(struct signals *signals, pid_t command,
                         int stop_signal)
{
	pid_t group = getpgid(command);

	if (continue_is_pending())
		return;
	if (signals->asked_to_stop)
		raise_default(stop_signal);
	else if (group > 0 && group != getpgrp())
		follow_in_terminal(group, stop_signal);
}

void signals_finish(struct signals *signals)
{
	sigset_t released;

	while (signals_wait(signals, 0, 0))
		continue;
	listener_request_exit(&signals->listener);
	sigemptyset(&released);
	for (int signal = 1; signal < SIGSYS; signal++) {
		if (asks_to_end(signal) || signal == SIGTSTP)
			sigaddset(&released, signal);
	}
	sigprocmask(SIG_UNBLOCK, &released, NULL);
}

void signals_release(struct signals *signals)
{
	listener_stop(&signals->listener);
}

void signals_die_of(int signal)
{
	prctl(PR_SET_DUMPABLE, 0);
	raise_default(signal);
}
