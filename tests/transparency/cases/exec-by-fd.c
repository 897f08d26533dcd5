// what: fexecve and execveat run a program named by a descriptor.
// runs: 3
#include "case.h"

int main(void)
{
	char **argv = ARGV("leaf", "say", "by descriptor");
	int file = open(leaf_path(), O_RDONLY | O_CLOEXEC);
	CHECK(mkdir("tools", 0755) == 0 &&
	      symlink(leaf_path(), "tools/leaf") == 0);
	int dir = open("tools", O_PATH | O_CLOEXEC);
	CHECK(IN_CHILD(fexecve(file, argv, environ)) == 0);
	CHECK(IN_CHILD(execveat(file, "", argv, environ, AT_EMPTY_PATH)) == 0);
	CHECK(IN_CHILD(execveat(dir, "leaf", argv, environ, 0)) == 0);
	CHECK(FAILS(execveat(dir, "leaf", argv, environ, AT_SYMLINK_NOFOLLOW),
	            ELOOP));
	CHECK(lseek(file, 0, SEEK_CUR) == 0);
	close(file);
	CHECK(FAILS(fexecve(file, argv, environ), EBADF));
	return failures;
}
