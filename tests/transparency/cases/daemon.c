// what: A process detached by daemon() leads a session and can start children.
// runs: 5
#include "case.h"

static void detach(int report)
{
	if (daemon(0, 0) != 0)
		_exit(1);
	int leader = getsid(0) == getpid();
	dprintf(report, "leader %d, ran %d", leader, leaf_five_ways());
	exit(0);
}

int main(void)
{
	int report[2];
	CHECK(pipe2(report, O_CLOEXEC) == 0);
	CHECK(IN_CHILD(detach(report[1])) == 0);
	close(report[1]);
	CHECK(!strcmp(read_all(report[0]), "leader 1, ran 5"));
	return failures;
}
