/*
 * usage: leave WAY STATUS
 * Ends in one of the ways that a program can.
 */

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc != 3)
		abort();

	const char *way = argv[1];
	int status = (int)strtol(argv[2], NULL, 10);

	if (strcmp(way, "exit") == 0)
		exit(status);
	if (strcmp(way, "_exit") == 0)
		_exit(status);
	if (strcmp(way, "_Exit") == 0)
		_Exit(status);
	if (strcmp(way, "quick_exit") == 0)
		quick_exit(status);
	if (strcmp(way, "exit_group") == 0)
		syscall(SYS_exit_group, status);
	if (strcmp(way, "pthread_exit") == 0)
		pthread_exit(NULL);
	return status;
}
