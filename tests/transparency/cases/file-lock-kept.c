// what: a POSIX lock on a file outlasts its renaming and reopening
// runs: 0
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
	int fd = open("lock", O_RDWR | O_CREAT, 0600), status;

	if (write(fd, "held", 4) != 4 || lockf(fd, F_LOCK, 0) < 0 ||
	    rename("lock", "moved") < 0 || open("moved", O_WRONLY) < 0)
		return 1;
	if (fork() == 0)
		_exit(lockf(fd, F_TEST, 0) < 0);
	wait(&status);
	printf("held: %d\n", WEXITSTATUS(status));
	return 0;
}
