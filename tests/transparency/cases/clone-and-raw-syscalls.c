// what: Children made by clone, _Fork or raw system calls run and can be waited for.
// runs: 5
#include "case.h"
#include <sched.h>
#include <sys/syscall.h>

static int exec_leaf(void *path)
{
	execv(path, ARGV("leaf", "exit", "7"));
	_exit(127);
}

int main(void)
{
	static _Alignas(16) char stack[64 << 10];
	char *path = leaf_path(), *top = stack + sizeof stack;
	int status;
	CHECK(reap(clone(exec_leaf, top, SIGCHLD, path)) == EXITED(7));
	CHECK(reap(clone(exec_leaf, top, CLONE_VM | CLONE_VFORK | SIGCHLD,
	                 path)) == EXITED(7));

	pid_t pid = _Fork();
	if (pid == 0)
		exec_leaf(path);
	CHECK(reap(pid) == EXITED(7));

	pid = syscall(SYS_clone, SIGCHLD, 0, 0, 0,
	              0); // fork, on any architecture
	if (pid == 0)
		exec_leaf(path);
	CHECK(reap(pid) == EXITED(7));

	pid = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
	if (pid == 0) {
		syscall(SYS_execve, path, ARGV("leaf", "exit", "7"), environ);
		syscall(SYS_exit_group, 127);
	}
	CHECK(syscall(SYS_wait4, pid, &status, 0, NULL) == pid &&
	      status == EXITED(7));
	return failures;
}
