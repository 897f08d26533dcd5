// what: A handler on a small alternate stack can start a child and leave.
// runs: 2
// status: 6
#include "case.h"
#include <sys/mman.h>

static void handler(int number)
{
	(void)number;
	_exit(by_fork(leaf_path(), ARGV("leaf")) ||
	                      by_vfork(leaf_path(), ARGV("leaf"))
	              ? 1
	              : 6);
}

int main(void)
{
	size_t guard = 64 << 10,
	       size = (size_t)sysconf(_SC_MINSIGSTKSZ) + (8 << 10);
	char *pages = mmap(NULL, guard + size, PROT_NONE,
	                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	stack_t stack = { .ss_sp = pages + guard, .ss_size = size };
	struct sigaction action = { .sa_handler = handler,
		                    .sa_flags = SA_ONSTACK };

	leaf_path();
	CHECK(mprotect(stack.ss_sp, size, PROT_READ | PROT_WRITE) == 0);
	CHECK(sigaltstack(&stack, NULL) == 0 &&
	      sigaction(SIGUSR1, &action, NULL) == 0);
	return raise(SIGUSR1);
}
