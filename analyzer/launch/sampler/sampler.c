#include "launch/sampler/sampler.h"

#include "base/clock.h"
#include "base/memory.h"
#include "launch/trace_file/records.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
	/*
	 * Nanoseconds of sleep for each nanosecond of CPU time. Scans may use
	 * 0.7% of a core, and the page walks of sharing.c 0.15%.
	 */
	SCAN_SLEEP_RATIO = 143,
	WALK_SLEEP_RATIO = 667,
	/* The sleep owed for a slow scan is spread over this many pauses. */
	SPREAD_PAUSES = 8,
	STACK_SIZE = 256 << 10,
};

/* The CPU budget for page walks: at the start, and at most. */
#define FIRST_WALK_CREDIT_NS (10 * MILLISECOND)
#define MOST_WALK_CREDIT_NS (500 * MILLISECOND)

struct sampler {
	struct recording *recording;
	struct scan_scope scope;
	struct process_scanner scanner;
	const char *failure; /* why we cannot sample, or NULL */
	pthread_t thread;
	int stop_fd; /* -1 if there is no thread */

	int64_t paid_cpu_ns;
	int64_t debt_ns;
	VECTOR(struct pollfd) polled; /* stop_fd, then each exit_fd */
	struct pids polled_pids;
};

/* Returns how long to sleep, and adds that time to both budgets. */
static int64_t next_pause(struct sampler *sampler)
{
	int64_t cpu_ns = clock_read(CLOCK_THREAD_CPUTIME_ID);
	int64_t *credit_ns = &sampler->scanner.walk_credit_ns;

	sampler->debt_ns += (cpu_ns - sampler->paid_cpu_ns) * SCAN_SLEEP_RATIO;
	sampler->paid_cpu_ns = cpu_ns;

	int64_t pause_ns =
		MAX(sampler->debt_ns / SPREAD_PAUSES, SAMPLER_INTERVAL_NS);
	sampler->debt_ns = MAX(sampler->debt_ns - pause_ns, 0);
	*credit_ns = MIN(*credit_ns + pause_ns / WALK_SLEEP_RATIO,
	                 MOST_WALK_CREDIT_NS);
	return pause_ns;
}

static void scan_once(struct sampler *sampler)
{
	struct process_scanner *scanner = &sampler->scanner;
	int64_t credit_ns = scanner->walk_credit_ns;

	scanner_scan(scanner);
	sampler->paid_cpu_ns += credit_ns - scanner->walk_credit_ns;
	recording_append(sampler->recording, &scanner->records);
}

static void list_polled(struct sampler *sampler)
{
	sampler->polled.count = sampler->polled_pids.list.count = 0;
	VECTOR_PUSH(&sampler->polled, (struct pollfd){ .fd = sampler->stop_fd,
	                                               .events = POLLIN });
	FOR_EACH (process, &sampler->scanner.processes.list) {
		if (process->exit_fd < 0)
			continue;
		VECTOR_PUSH(&sampler->polled,
		            (struct pollfd){ .fd = process->exit_fd,
		                             .events = POLLIN });
		VECTOR_PUSH(&sampler->polled_pids.list, process->entry.pid);
	}
}

/* Returns false when it is time to stop. */
static bool sleep_until(struct sampler *sampler, int64_t deadline_ns)
{
	list_polled(sampler);
	for (;;) {
		struct timespec left = clock_span(deadline_ns - clock_now());
		struct pollfd *polled = sampler->polled.items;
		int ready = ppoll(polled, sampler->polled.count, &left, NULL);

		if (ready <= 0 || polled[0].revents)
			return ready == 0;
		for (size_t i = 1; i < sampler->polled.count; i++) {
			if (!polled[i].revents)
				continue;
			scanner_on_exit(&sampler->scanner,
			                sampler->polled_pids.list.items[i - 1]);
			polled[i].fd = -1;
		}
	}
}

static void *sample(void *argument)
{
	struct sampler *sampler = argument;

	sampler->failure = scanner_open(&sampler->scanner, sampler->scope);
	sampler->scanner.walk_credit_ns = FIRST_WALK_CREDIT_NS;
	if (sampler->failure)
		return NULL;
	do {
		scan_once(sampler);
	} while (sleep_until(sampler, clock_now() + next_pause(sampler)));
	return NULL;
}

static bool start_thread(struct sampler *sampler)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	int error =
		pthread_create(&sampler->thread, &attributes, sample, sampler);
	pthread_attr_destroy(&attributes);
	return error == 0;
}

struct sampler *sampler_start(struct recording *recording,
                              struct scan_scope scope)
{
	struct sampler *sampler = ALLOCATE(struct sampler, 1);

	sampler->recording = recording;
	sampler->scope = scope;
	sampler->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (sampler->stop_fd >= 0 && start_thread(sampler))
		return sampler;
	if (sampler->stop_fd >= 0)
		close(sampler->stop_fd);
	sampler->stop_fd = -1;
	sampler->failure = "its thread could not start";
	return sampler;
}

static void note_failure(struct sampler *sampler)
{
	struct pt_stamp stamp = { sampler->scope.launcher_id, clock_now() };
	struct buffer sentence = { 0 };

	buffer_format(&sentence,
	              "The sampler saw no static programs and no memory: %s.",
	              sampler->failure);
	record_add_note(&sampler->scanner.records, stamp, sentence.data);
	buffer_release(&sentence);
}

int64_t sampler_stop(struct sampler *sampler)
{
	struct process_scanner *scanner = &sampler->scanner;

	if (sampler->stop_fd >= 0) {
		eventfd_write(sampler->stop_fd, 1);
		pthread_join(sampler->thread, NULL);
		close(sampler->stop_fd);
	}
	if (sampler->failure)
		note_failure(sampler);
	else
		scanner_scan(scanner);

	int64_t cpu_ns = scanner_finish(scanner);
	recording_append(sampler->recording, &scanner->records);
	scanner_close(scanner);
	VECTOR_RELEASE(&sampler->polled);
	VECTOR_RELEASE(&sampler->polled_pids.list);
	free(sampler);
	return cpu_ns;
}
