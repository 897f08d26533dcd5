// what: execvp searches the caller's current PATH, where an empty entry means here.
// runs: 4
#include "case.h"

int main(void)
{
	char *path = leaf_path();
	char **argv = ARGV("leaf", "say", "found");
	CHECK(mkdir("tools", 0755) == 0 && symlink(path, "tools/leaf") == 0);
	write_file("file", "", 0644);

	setenv("PATH", "missing:file:tools", 1);
	CHECK(IN_CHILD(execvp("leaf", argv)) == 0);
	// execvpe searches the caller's PATH, not the one that it passes on.
	CHECK(IN_CHILD(execvpe("leaf", ARGV("leaf", "env", "PATH"),
	                       ARGV("PATH=missing"))) == 0);

	setenv("PATH", "missing", 1);
	CHECK(IN_CHILD(execvp("leaf", argv)) == EXITED(ENOENT));
	CHECK(IN_CHILD(execvp("tools/leaf", argv)) == 0);

	CHECK(chdir("tools") == 0);
	setenv("PATH", "missing::missing", 1);
	CHECK(IN_CHILD(execvp("leaf", argv)) == 0);

	unsetenv("PATH");
	CHECK(IN_CHILD(execvp("sh", ARGV("sh", "-c", "exit 44"))) ==
	      EXITED(44));
	return failures;
}
