// what: argv[0] and empty, quoted or non-UTF-8 arguments arrive unchanged.
// runs: 3
#include "case.h"

int main(void)
{
	CHECK(by_fork(leaf_path(), ARGV("-other name", "args", "", "a b",
	                                "\"'\\", "%s%n")) == 0);
	CHECK(by_vfork(leaf_path(),
	               ARGV("", "args", "two\nlines\t", "\xff\xfe\x01")) == 0);
	CHECK(by_spawn(leaf_path(),
	               ARGV("/not/a/path", "args", "--", "--help")) == 0);
	return failures;
}
