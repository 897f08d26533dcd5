// what: A failed posix_spawn returns the error number, stores no pid and leaves no child.
// runs: 0
#include "case.h"

int main(void)
{
	posix_spawn_file_actions_t actions;
	char **argv = ARGV("leaf");
	pid_t pid = -7;
	write_file("plain", "", 0644);
	write_file("script", "exit 0\n", 0755);
	CHECK(posix_spawn(&pid, "./missing/leaf", NULL, NULL, argv, environ) ==
	      ENOENT);
	CHECK(posix_spawn(&pid, "./plain", NULL, NULL, argv, environ) ==
	      EACCES);
	// The old symbol version of posix_spawnp would run this with the shell.
	CHECK(posix_spawnp(&pid, "./script", NULL, NULL, argv, environ) ==
	      ENOEXEC);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, 0, "missing", O_RDONLY, 0);
	CHECK(posix_spawn(&pid, leaf_path(), &actions, NULL, argv, environ) ==
	      ENOENT);
	CHECK(pid == -7);
	CHECK(FAILS(wait(NULL), ECHILD));
	return failures;
}
