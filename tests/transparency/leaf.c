// The marker child of the cases. Its first argument says what to do:
//   exit N        exit with status N
//   say WORD      print WORD
//   args ...      print argv[0], the argument count and a checksum
//   env NAME      print one variable
//   environ       print the whole environment
//   cat           copy stdin to stdout
//   fds           list the open descriptors
//   signals       list the blocked, ignored and handled signals
//   state         print the umask and whether it leads a group or session
//   raise N       send itself signal N
//   touch N       make N MiB resident
// With no argument it exits with status 0.
#define _GNU_SOURCE 1
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_args(int argc, char **argv)
{
	unsigned sum = 0;
	for (int i = 1; i < argc; i++) {
		for (const char *p = argv[i]; *p; p++)
			sum = sum * 31 + (unsigned char)*p;
		sum *= 31;
	}
	printf("argv[0] '%s', argc %d, checksum %08x\n", argv[0], argc, sum);
}

static int print_fds(void)
{
	DIR *dir = opendir("/proc/self/fd");
	if (!dir)
		return 1;
	printf("fds:");
	for (struct dirent *entry; (entry = readdir(dir));)
		if (entry->d_name[0] != '.' &&
		    atoi(entry->d_name) != dirfd(dir))
			printf(" %s", entry->d_name);
	printf("\n");
	return closedir(dir);
}

static void print_signals(void)
{
	sigset_t blocked;
	sigprocmask(SIG_BLOCK, NULL, &blocked);
	printf("signals:");
	for (int sig = 1; sig <= SIGRTMAX; sig++) {
		struct sigaction action;
		if (sigaction(sig, NULL, &action) != 0)
			continue;
		if (sigismember(&blocked, sig))
			printf(" %d=blocked", sig);
		if (action.sa_handler != SIG_DFL)
			printf(" %d=%s", sig,
			       action.sa_handler == SIG_IGN ? "ignored"
			                                    : "handled");
	}
	printf("\n");
}

static int copy_input(void)
{
	char buffer[4096];
	ssize_t n;
	while ((n = read(0, buffer, sizeof buffer)) > 0)
		if (write(1, buffer, n) != n)
			return 1;
	return n < 0;
}

static int touch_memory(size_t size)
{
	volatile char *memory = malloc(size);
	for (size_t i = 0; memory && i < size; i += 4096)
		memory[i] = 1;
	return !memory;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		return 0;
	const char *verb = argv[1], *word = argc > 2 ? argv[2] : "";
	if (!strcmp(verb, "exit"))
		return atoi(word);
	if (!strcmp(verb, "cat"))
		return copy_input();
	if (!strcmp(verb, "fds"))
		return print_fds();
	if (!strcmp(verb, "raise"))
		return raise(atoi(word));
	if (!strcmp(verb, "touch"))
		return touch_memory((size_t)atoi(word) << 20);

	if (!strcmp(verb, "say"))
		puts(word);
	else if (!strcmp(verb, "args"))
		print_args(argc, argv);
	else if (!strcmp(verb, "env"))
		printf("%s=%s\n", word,
		       getenv(word) ? getenv(word) : "(unset)");
	else if (!strcmp(verb, "environ"))
		for (char **entry = environ; *entry; entry++)
			puts(*entry);
	else if (!strcmp(verb, "signals"))
		print_signals();
	else if (!strcmp(verb, "state"))
		printf("umask %03o, group leader %d, session leader %d\n",
		       umask(0), getpgrp() == getpid(), getsid(0) == getpid());
	else
		return 2;
	return 0;
}
