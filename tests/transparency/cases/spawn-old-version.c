// what: The old posix_spawn hands a script without #! to the shell, and the current one does not.
// runs: 1
#include "case.h"

#ifdef __x86_64__

typeof(posix_spawn) old_spawn;
__asm__(".symver old_spawn, posix_spawn@GLIBC_2.2.5");

int main(void)
{
	pid_t pid;

	write_file("script", "leaf exit 7\n", 0755);
	CHECK(posix_spawn(&pid, "./script", NULL, NULL, ARGV("script"),
	                  environ) == ENOEXEC);
	CHECK(old_spawn(&pid, "./script", NULL, NULL, ARGV("script"),
	                environ) == 0);
	CHECK(reap(pid) == EXITED(7));
	return failures;
}

#else

int main(void)
{
	skip("this architecture has one version");
}

#endif
