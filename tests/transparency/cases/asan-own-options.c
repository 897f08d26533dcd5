// what: A sanitized child starts although it brings its own default options.
// helper: child cc -fsanitize=address
// runs: 4
#include "case.h"

#ifdef HELPER

const char *__asan_default_options(void)
{
	return "detect_leaks=0";
}

int main(void)
{
	say("ASAN_OPTIONS=%s", getenv("ASAN_OPTIONS") ?: "(unset)");
	return by_fork(leaf_path(), ARGV("leaf"));
}

#else

int main(void)
{
	CHECK(by_fork("./child", ARGV("child")) == 0);
	CHECK(by_spawn("./child", ARGV("child")) == 0);
	CHECK(system("./child") == 0);
	setenv("ASAN_OPTIONS", "abort_on_error=1", 1);
	CHECK(by_vfork("./child", ARGV("child")) == 0);
	return failures;
}

#endif
