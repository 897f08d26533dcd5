#include "base/parallel.h"

#include "base/macros.h"

#include <pthread.h>
#include <sched.h>

enum {
	MAX_THREADS = 64,
	RESULTS_PER_THREAD = 8,
	/* Small, because the process's address space may be limited. */
	STACK_SIZE = 1 << 20,
};

struct result_slot {
	void *result;
	bool ready;
};

struct thread_pool {
	const struct parallel_jobs *jobs;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	size_t started;
	size_t collected;
	size_t window; /* how far `started` may run ahead of `collected` */
	bool abandoned;
	struct result_slot slots[MAX_THREADS * RESULTS_PER_THREAD];
};

static size_t usable_cores(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) < 0)
		return 1;
	return (size_t)CPU_COUNT(&allowed);
}

/*
 * Does the next job, or waits if none may start yet. Call with the lock held.
 */
static void work_or_wait(struct thread_pool *pool)
{
	size_t job = pool->started;

	if (job == pool->jobs->count || job - pool->collected == pool->window) {
		pthread_cond_wait(&pool->changed, &pool->lock);
		return;
	}
	pool->started++;
	pthread_mutex_unlock(&pool->lock);
	void *result = pool->jobs->work(job, pool->jobs->context);
	pthread_mutex_lock(&pool->lock);
	pool->slots[job % pool->window] = (struct result_slot){ result, true };
	pthread_cond_broadcast(&pool->changed);
}

static void *run_worker(void *argument)
{
	struct thread_pool *pool = argument;

	pthread_mutex_lock(&pool->lock);
	while (!pool->abandoned && pool->started < pool->jobs->count)
		work_or_wait(pool);
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

/* The calling thread does jobs too, in case no worker could be started. */
static void collect_results(struct thread_pool *pool)
{
	const struct parallel_jobs *jobs = pool->jobs;

	pthread_mutex_lock(&pool->lock);
	while (!pool->abandoned && pool->collected < jobs->count) {
		struct result_slot *slot =
			&pool->slots[pool->collected % pool->window];
		if (!slot->ready) {
			work_or_wait(pool);
			continue;
		}
		pthread_mutex_unlock(&pool->lock);
		bool wanted = jobs->collect(pool->collected, slot->result,
		                            jobs->context);
		pthread_mutex_lock(&pool->lock);
		slot->ready = false;
		pool->collected++;
		pool->abandoned = !wanted;
		pthread_cond_broadcast(&pool->changed);
	}
	pthread_mutex_unlock(&pool->lock);
}

static size_t start_workers(struct thread_pool *pool, pthread_t *workers,
                            size_t wanted)
{
	pthread_attr_t attributes;
	size_t count = 0;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	while (count < wanted && pthread_create(&workers[count], &attributes,
	                                        run_worker, pool) == 0)
		count++;
	pthread_attr_destroy(&attributes);
	return count;
}

bool parallel_run(const struct parallel_jobs *jobs)
{
	if (jobs->count == 0)
		return true;

	size_t cores = usable_cores();
	size_t threads = MIN(MIN(cores, jobs->count), (size_t)MAX_THREADS);
	struct thread_pool pool = {
		.jobs = jobs,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.window = threads * RESULTS_PER_THREAD,
	};
	pthread_t workers[MAX_THREADS];
	size_t worker_count = start_workers(&pool, workers, threads - 1);

	collect_results(&pool);
	for (size_t i = 0; i < worker_count; i++)
		pthread_join(workers[i], NULL);
	for (size_t i = 0; i < pool.window; i++) {
		if (pool.slots[i].ready)
			jobs->discard(pool.slots[i].result);
	}
	return !pool.abandoned;
}
