#include "base/parallel.h"

#include "base/macros.h"

#include <pthread.h>
#include <sched.h>

enum {
	MAX_THREADS = 64,
	RESULTS_PER_THREAD = 8,
	/* Each thread reserves address space, of which there may be a limit. */
	STACK_SIZE = 1 << 20,
};

struct slot {
	void *result;
	bool ready;
};

struct team {
	const struct parallel_jobs *jobs;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	size_t started;
	size_t collected;
	size_t window; /* how far `started` may lead `collected` */
	bool abandoned;
	struct slot slots[MAX_THREADS * RESULTS_PER_THREAD];
};

static size_t usable_cores(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) < 0)
		return 1;
	return (size_t)CPU_COUNT(&allowed);
}

/* With the lock held: does the next job if it may start, and otherwise waits.
 */
static void work_or_wait(struct team *team)
{
	size_t job = team->started;

	if (job == team->jobs->count || job - team->collected == team->window) {
		pthread_cond_wait(&team->changed, &team->lock);
		return;
	}
	team->started++;
	pthread_mutex_unlock(&team->lock);
	void *result = team->jobs->work(job, team->jobs->context);
	pthread_mutex_lock(&team->lock);
	team->slots[job % team->window] = (struct slot){ result, true };
	pthread_cond_broadcast(&team->changed);
}

static void *help(void *argument)
{
	struct team *team = argument;

	pthread_mutex_lock(&team->lock);
	while (!team->abandoned && team->started < team->jobs->count)
		work_or_wait(team);
	pthread_mutex_unlock(&team->lock);
	return NULL;
}

/* The caller works too, so all is done even if no helper could be started. */
static void lead(struct team *team)
{
	const struct parallel_jobs *jobs = team->jobs;

	pthread_mutex_lock(&team->lock);
	while (!team->abandoned && team->collected < jobs->count) {
		struct slot *slot =
			&team->slots[team->collected % team->window];
		if (!slot->ready) {
			work_or_wait(team);
			continue;
		}
		pthread_mutex_unlock(&team->lock);
		bool wanted = jobs->collect(team->collected, slot->result,
		                            jobs->context);
		pthread_mutex_lock(&team->lock);
		slot->ready = false;
		team->collected++;
		team->abandoned = !wanted;
		pthread_cond_broadcast(&team->changed);
	}
	pthread_mutex_unlock(&team->lock);
}

static size_t start_helpers(struct team *team, pthread_t *helpers,
                            size_t wanted)
{
	pthread_attr_t attributes;
	size_t count = 0;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	while (count < wanted &&
	       pthread_create(&helpers[count], &attributes, help, team) == 0)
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
	struct team team = {
		.jobs = jobs,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.window = threads * RESULTS_PER_THREAD,
	};
	pthread_t helpers[MAX_THREADS];
	size_t helper_count = start_helpers(&team, helpers, threads - 1);

	lead(&team);
	for (size_t i = 0; i < helper_count; i++)
		pthread_join(helpers[i], NULL);
	for (size_t i = 0; i < team.window; i++) {
		if (team.slots[i].ready)
			jobs->discard(team.slots[i].result);
	}
	return !team.abandoned;
}
