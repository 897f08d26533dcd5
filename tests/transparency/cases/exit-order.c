// what: Exit handlers and destructors run in order, can start children, and buffers are flushed once.
// runs: 2
// status: 3
#include "case.h"

static void handler(void)
{
	printf("handler %d\n", by_fork(leaf_path(), ARGV("leaf", "exit", "1")));
}

__attribute__((destructor)) static void destructor(void)
{
	printf("destructor %d\n",
	       by_spawn(leaf_path(), ARGV("leaf", "exit", "2")));
}

int main(void)
{
	atexit(handler);
	printf("buffered\n");
	CHECK(IN_CHILD(_exit(4)) == EXITED(4));
	CHECK(IN_CHILD(quick_exit(5)) == EXITED(5));
	return 3;
}
