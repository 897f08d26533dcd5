// what: calls on files give the same results and errno, bad pointers included
// runs: 0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHOW(call)                                                             \
	do {                                                                   \
		errno = EDOM;                                                  \
		int result = (call);                                           \
		printf("%s: %d, errno %d\n", #call, result, errno);            \
	} while (0)

int main(void)
{
	const char *volatile bad = (const char *)8;
	struct stat status;

	SHOW(open("new", O_WRONLY | O_CREAT, 0640));
	SHOW(stat("new", &status) ? -1 : (int)status.st_mode);
	SHOW(open("absent", O_RDONLY));
	SHOW(open(bad, O_WRONLY));
	SHOW(rename(bad, "new"));
	SHOW(unlink(bad));
	SHOW(symlink("absent", "link"));
	SHOW(mkfifo("fifo", 0600));
	SHOW(rename("fifo", "link"));
	FILE *stream = fopen("new", "r+");
	if (!stream)
		return 1;
	SHOW(fileno(stream));
	SHOW(remove("new"));
	return fclose(stream);
}
