// what: system ignores SIGINT and SIGQUIT and holds SIGCHLD while it waits, then restores them.
// runs: 1
#include "case.h"

static volatile sig_atomic_t interrupts, children;

static void on_interrupt(int sig)
{
	interrupts += sig != 0;
}

// Would steal the shell's status if SIGCHLD were not blocked.
static void on_child(int sig)
{
	children += sig == SIGCHLD;
	waitpid(-1, NULL, WNOHANG);
}

int main(void)
{
	char command[128];
	signal(SIGINT, on_interrupt);
	signal(SIGQUIT, on_interrupt);
	signal(SIGCHLD, on_child);
	snprintf(command, sizeof command, "kill -INT %d; kill -QUIT %d; exit 5",
	         getpid(), getpid());
	CHECK(system(command) == EXITED(5));
	CHECK(interrupts == 0);
	CHECK(children == 1);
	CHECK(system("exec leaf signals") == 0);
	raise(SIGINT);
	raise(SIGQUIT);
	CHECK(interrupts == 2);
	return failures;
}
