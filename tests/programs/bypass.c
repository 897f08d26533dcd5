/* Like go, it starts and reaps children, and leaves, by raw system calls. */

#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int main(void)
{
	for (int i = 0; i < 200; i++) {
		if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
			while (clock() < CLOCKS_PER_SEC / 500)
				continue;
			break;
		}
		syscall(SYS_wait4, -1, 0, 0, 0);
	}
	return (int)syscall(SYS_exit, 0);
}
