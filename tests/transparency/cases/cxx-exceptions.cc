// what: C++ exceptions unwind around children, and cancellation unwinds through waitpid.
// build: -pthread
// runs: 2
#include "case.h"

static int destroyed;

struct SpawnsWhenDestroyed {
	~SpawnsWhenDestroyed()
	{
		destroyed += system("leaf exit 7") == EXITED(7);
	}
};

struct CountsDestruction {
	~CountsDestruction()
	{
		destroyed++;
	}
};

static void *cancelled_in_waitpid(void *)
{
	CountsDestruction guard;
	pthread_cancel(pthread_self());
	waitpid(-1, nullptr, 0);
	return nullptr;
}

int main()
{
	try {
		SpawnsWhenDestroyed guard;
		pid_t pid = fork();
		if (pid == 0)
			throw "in the child";
		throw reap(pid);
	} catch (const char *) {
		_exit(4 + destroyed);
	} catch (int status) {
		CHECK(status == EXITED(5) && destroyed == 1);
	}

	pthread_t thread;
	void *result;
	pthread_create(&thread, nullptr, cancelled_in_waitpid, nullptr);
	CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
	CHECK(destroyed == 2);
	return failures;
}
