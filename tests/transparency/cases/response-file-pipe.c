// what: An @file argument that names a pipe is neither drained nor opened.
// runs: 2
#include "case.h"

int main(void)
{
	int ends[2];
	char name[32];

	CHECK(mkfifo("fifo", 0600) == 0);
	CHECK(by_fork(leaf_path(), ARGV("leaf", "say", "@fifo")) == 0);
	CHECK(pipe(ends) == 0 && write(ends[1], "kept", 4) == 4 &&
	      close(ends[1]) == 0);
	snprintf(name, sizeof name, "@/dev/fd/%d", ends[0]);
	CHECK(by_spawn(leaf_path(), ARGV("leaf", "say", name)) == 0);
	CHECK(strcmp(read_all(ends[0]), "kept") == 0);
	return failures;
}
