// what: With no descriptor free, everything but popen still starts children.
// runs: 4
#include "case.h"

int main(void)
{
	char *path = leaf_path();
	int opened = 0;
	CHECK(set_limit(RLIMIT_NOFILE, 32) == 0);
	// Close-on-exec, so that each child's loader has descriptors to use.
	while (opened < 32 && open("/dev/null", O_RDONLY | O_CLOEXEC) >= 0)
		opened++;
	CHECK(errno == EMFILE);
	CHECK(by_fork(path, ARGV("leaf")) == 0);
	CHECK(by_vfork(path, ARGV("leaf")) == 0);
	CHECK(by_spawn(path, ARGV("leaf")) == 0);
	CHECK(system("leaf") == 0);
	CHECK(FAILS(by_popen("leaf"), EMFILE));
	CHECK(FAILS(execv("./missing", ARGV("missing")), ENOENT));
	return failures;
}
