#include "cli/watch/display.h"

#include "base/clock.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/text.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/* The alternate screen, a hidden cursor, and no wrapping of long lines. */
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[0m\033[?7h\033[?25h\033[?1049l"
#define HOME "\033[H"
#define ERASE_LINE "\033[K"
#define ERASE_BELOW "\033[J"

enum {
	DEFAULT_LINES = 24
};

static const int fatal_signals[] = {
	SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGABRT, SIGBUS,  SIGFPE,
	SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU,
};

/* Signal handlers use these. */
static struct termios original_modes;
static volatile sig_atomic_t entered, reads_keys;

/* The signal mask to wait with. Otherwise SIGWINCH and SIGTSTP are blocked. */
static sigset_t waiting_mask;

/* Without stdio, so that a handler may call it. */
static void put_controls(const char *controls)
{
	if (write(STDOUT_FILENO, controls, strlen(controls)) < 0)
		entered = false; /* the terminal is gone */
}

static void enter(void)
{
	/* In the background, the keyboard is somebody else's. */
	reads_keys = tcgetpgrp(STDIN_FILENO) == getpgrp() &&
	             tcgetattr(STDIN_FILENO, &original_modes) == 0;
	entered = true;
	if (reads_keys) {
		struct termios modes = original_modes;

		modes.c_lflag &= ~(ICANON | ECHO);
		modes.c_cc[VMIN] = 1;
		tcsetattr(STDIN_FILENO, TCSANOW, &modes);
	}
	put_controls(ENTER);
}

void display_close(void)
{
	if (entered)
		put_controls(LEAVE);
	if (reads_keys)
		tcsetattr(STDIN_FILENO, TCSANOW, &original_modes);
	entered = reads_keys = false;
}

/* The signal has its default action again, and strikes when we return. */
static void on_fatal_signal(int number)
{
	display_close();
	raise(number);
}

static void on_stop(int number)
{
	(void)number;
	display_close();
	raise(SIGSTOP);
	enter();
}

/* It only has to interrupt display_wait(). */
static void on_resize(int number)
{
	(void)number;
}

static void on_exhaustion(void)
{
	display_close();
	fputs("phasetrace: out of memory\n", stderr);
	abort();
}

/* A signal that we inherited as ignored stays ignored. */
static void handle(int number, void (*handler)(int), int flags)
{
	struct sigaction old,
		action = { .sa_handler = handler, .sa_flags = flags };

	sigfillset(&action.sa_mask);
	if (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
		sigaction(number, &action, NULL);
}

bool display_is_available(void)
{
	return isatty(STDOUT_FILENO) && !text_equal(getenv("TERM"), "dumb");
}

void display_open(void)
{
	sigset_t deferred;

	sigemptyset(&deferred);
	sigaddset(&deferred, SIGWINCH);
	sigaddset(&deferred, SIGTSTP);
	sigprocmask(SIG_BLOCK, &deferred, &waiting_mask);
	handle(SIGWINCH, on_resize, 0);
	handle(SIGTSTP, on_stop, 0);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		handle(fatal_signals[i], on_fatal_signal, (int)SA_RESETHAND);
	memory_on_exhaustion(on_exhaustion);
	/* A frame that is written at once does not flicker. */
	setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
	enter();
}

size_t display_lines(void)
{
	struct winsize size;

	return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0
	               ? size.ws_row
	               : DEFAULT_LINES;
}

/* Erasing after a full line would take its last character, so erase first. */
void display_show(const char *text)
{
	fputs(HOME, stdout);
	for (size_t left = display_lines(); left > 0; left--) {
		size_t length = strcspn(text, "\n");

		if (!*text) {
			fputs(ERASE_BELOW, stdout);
			break;
		}
		printf(ERASE_LINE "%.*s%s", (int)length, text,
		       left > 1 ? "\r\n" : "");
		text += length + (text[length] == '\n');
	}
	fflush(stdout);
}

bool display_wait(int64_t deadline_ns)
{
	struct pollfd keys = { reads_keys ? STDIN_FILENO : -1, POLLIN, 0 };
	struct timespec left = clock_span(deadline_ns - clock_now());
	char key;

	if (ppoll(&keys, 1, &left, &waiting_mask) <= 0)
		return true;
	return read(STDIN_FILENO, &key, 1) == 1 && key != 'q';
}
