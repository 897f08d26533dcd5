// what: Threads start their first children while another holds the loader's lock in dlopen.
// helper: libslow.so cc -shared -fPIC
// build: -pthread -rdynamic -Wl,-z,now
// runs: 12
#include "case.h"
#include <dlfcn.h>

void while_loading(void);

#ifdef HELPER

__attribute__((constructor)) static void load(void)
{
	while_loading();
}

#else

enum {
	THREADS = 4
};

static void *spawn(void *result)
{
	char **argv = ARGV("leaf");
	*(int *)result = by_fork(leaf_path(), argv) == 0 &&
	                 by_vfork(leaf_path(), argv) == 0 &&
	                 by_spawn(leaf_path(), argv) == 0;
	return NULL;
}

// Runs inside dlopen, so a thread that calls dlsym here never finishes.
void while_loading(void)
{
	pthread_t threads[THREADS];
	int right[THREADS] = { 0 };
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, spawn, &right[i]);
	for (int i = 0; i < THREADS; i++)
		CHECK(pthread_join(threads[i], NULL) == 0 && right[i]);
}

int main(void)
{
	leaf_path();
	CHECK(dlopen("./libslow.so", RTLD_NOW) != NULL);
	return failures;
}

#endif
