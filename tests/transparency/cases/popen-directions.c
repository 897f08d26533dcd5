// what: popen reads and writes, honours the e flag and rejects a bad mode.
// runs: 3
#include "case.h"

int main(void)
{
	char line[32];
	FILE *stream = popen("leaf say hello; exit 3", "r");
	if (!stream)
		return 1;
	CHECK(fgets(line, sizeof line, stream) && !strcmp(line, "hello\n"));
	CHECK(fcntl(fileno(stream), F_GETFD) == 0);
	CHECK(pclose(stream) == EXITED(3));

	stream = popen("leaf cat", "we");
	if (!stream)
		return 1;
	CHECK(fcntl(fileno(stream), F_GETFD) == FD_CLOEXEC);
	fputs("flushed by pclose\n", stream);
	CHECK(pclose(stream) == 0);

	CHECK(by_popen("exec leaf raise 9") == SIGKILL);
	CHECK(popen("leaf", "rw") == NULL && errno == EINVAL);
	return failures;
}
