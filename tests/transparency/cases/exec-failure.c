// what: A failed exec sets the right errno and the program goes on.
// runs: 1
#include "case.h"

int main(void)
{
	char **argv = ARGV("leaf");
	write_file("plain", "text\n", 0644);
	write_file("no-magic", "text\n", 0755);
	write_file("no-interpreter", "#!./missing\n", 0755);
	CHECK(symlink("loop", "loop") == 0);
	CHECK(FAILS(execv("./missing/leaf", argv), ENOENT));
	CHECK(FAILS(execv("", argv), ENOENT));
	CHECK(FAILS(execve("./plain", argv, environ), EACCES));
	CHECK(FAILS(execve(".", argv, environ), EACCES));
	CHECK(FAILS(execl("./plain/leaf", "leaf", NULL), ENOTDIR));
	CHECK(FAILS(execv("./no-magic", argv), ENOEXEC));
	CHECK(FAILS(execv("./no-interpreter", argv), ENOENT));
	CHECK(FAILS(execv("./loop", argv), ELOOP));
	CHECK(FAILS(execvp("no-such-program", argv), ENOENT) ||
	      errno == EACCES);
	// Looking inside a FIFO before the exec would block.
	CHECK(mkfifo("fifo", 0755) == 0);
	CHECK(FAILS(execv("./fifo", argv), EACCES));
	if (failures == 0)
		execv(leaf_path(), ARGV("leaf", "say", "went on"));
	return 1;
}
