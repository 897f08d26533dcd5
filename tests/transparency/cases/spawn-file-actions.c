// what: posix_spawn's file actions apply, even a chdir that decides which file runs.
// runs: 2
#include "case.h"

int main(void)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;

	CHECK(mkdir("inner", 0755) == 0 &&
	      symlink(leaf_path(), "inner/leaf") == 0);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addchdir_np(&actions, "inner");
	posix_spawn_file_actions_addopen(&actions, 1, "out",
	                                 O_WRONLY | O_CREAT | O_APPEND, 0600);
	posix_spawn_file_actions_addclose(&actions, 0);
	CHECK(posix_spawn(&pid, "./leaf", &actions, NULL, ARGV("leaf", "fds"),
	                  environ) == 0 &&
	      reap(pid) == 0);
	CHECK(posix_spawn(&pid, "./leaf", &actions, NULL,
	                  ARGV("leaf", "environ"), ARGV("A=1")) == 0 &&
	      reap(pid) == 0);
	say("%s", read_all(open("inner/out", O_RDONLY)));
	return failures;
}
