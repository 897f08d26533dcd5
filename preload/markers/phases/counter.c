#include "markers/phases/counter.h"

#include "format/counters.h"
#include "format/phase_records.h"
#include "markers/base/host.h"
#include "markers/base/machine.h"
#include "markers/base/output.h"
#include "markers/base/record_buffer.h"
#include "markers/phases/readings.h"
#include "sys/kernel.h"
#include "sys/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
	/* Our descriptors start here, or at half the limit if that is lower. */
	HIGH_DESCRIPTOR = 512
};

bool counting;

static const struct pt_counter *counter;
static struct perf_counter image_perf;
static uint64_t image_start;
static bool forked;

static int move_high(int descriptor)
{
	struct rlimit limit;
	long lowest = HIGH_DESCRIPTOR;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
	    limit.rlim_cur / 2 < HIGH_DESCRIPTOR)
		lowest = (long)limit.rlim_cur / 2;

	long moved = SYSCALL(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, lowest);
	sys_close(descriptor);
	return (int)moved;
}

static bool perf_open(struct perf_counter *perf, bool later_threads)
{
	int descriptor = pt_counter_open(counter, later_threads);

	*perf = (struct perf_counter){ 0 };
	if (descriptor < 0 || (descriptor = move_high(descriptor)) < 0)
		return false;
	perf->descriptor = descriptor;
	SYSCALL(SYS_ioctl, descriptor, PERF_EVENT_IOC_ID, &perf->id);
	return true;
}

static bool is_still_ours(const struct perf_counter *perf)
{
	uint64_t id;

	return perf->descriptor > 0 &&
	       SYSCALL(SYS_ioctl, perf->descriptor, PERF_EVENT_IOC_ID, &id) ==
	               0 &&
	       id == perf->id;
}

/* The protocol of <linux/perf_event.h>. Fails where rdpmc is not allowed. */
static bool read_by_page(const volatile struct perf_event_mmap_page *page,
                         uint64_t *count)
{
	uint32_t sequence;

	do {
		sequence = page->lock;
		__atomic_signal_fence(__ATOMIC_SEQ_CST);

		uint32_t index = page->index;
		unsigned unused_bits = (64 - page->pmc_width) & 63;
		uint64_t raw;

		if (!page->cap_user_rdpmc || index == 0 ||
		    !hardware_counter_read(index - 1, &raw))
			return false;
		*count = (uint64_t)(page->offset +
		                    ((int64_t)(raw << unused_bits) >>
		                     unused_bits));
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
	} while (page->lock != sequence);
	return true;
}

static uint64_t perf_read(const struct perf_counter *perf)
{
	uint64_t count;

	if (perf->page && read_by_page(perf->page, &count))
		return count;
	if (is_still_ours(perf) &&
	    sys_read(perf->descriptor, &count, sizeof count) == sizeof count)
		return count;
	return PT_UNMEASURED;
}

static uint64_t read_count(const struct perf_counter *perf, clockid_t clock,
                           int whose_usage)
{
	struct rusage usage;

	if (counter->source == PT_FROM_CPU_CLOCK)
		return clock_ns(clock);
	if (counter->source == PT_FROM_PERF)
		return perf_read(perf);
	if (SYSCALL(SYS_getrusage, whose_usage, &usage) != 0)
		return PT_UNMEASURED;
	return (uint64_t)(usage.ru_minflt + usage.ru_majflt);
}

uint64_t counter_read(const struct perf_counter *perf)
{
	if (!counting)
		return PT_UNMEASURED;

	uint64_t count =
		read_count(perf, CLOCK_THREAD_CPUTIME_ID, RUSAGE_THREAD);
	return count == PT_UNMEASURED ? count : perf->origin + count;
}

static uint64_t read_image(void)
{
	return read_count(&image_perf, CLOCK_PROCESS_CPUTIME_ID, RUSAGE_SELF);
}

void counter_thread_start(struct perf_counter *perf)
{
	if (!counting || counter->source != PT_FROM_PERF)
		return;

	/* The main thread's count continues from the image's count. */
	uint64_t so_far = SYSCALL(SYS_gettid) == own_pid ? read_image() : 0;
	if (!perf_open(perf, false)) {
		note_text("Some threads' phases lack the counter: their "
		          "process could not open it again.");
		return;
	}
	perf->origin = so_far == PT_UNMEASURED ? 0 : so_far;

	long page = SYSCALL(SYS_mmap, NULL, (size_t)getpagesize(), PROT_READ,
	                    MAP_SHARED, perf->descriptor, 0L);
	if (page > 0)
		perf->page = (const struct perf_event_mmap_page *)page;
}

void counter_thread_forget(struct perf_counter *perf)
{
	if (is_still_ours(perf))
		sys_close(perf->descriptor);
	*perf = (struct perf_counter){ 0 };
}

void counter_thread_stop(struct perf_counter *perf)
{
	pages_unmap(
		&(struct pages){ (char *)perf->page, (size_t)getpagesize() });
	counter_thread_forget(perf);
}

static bool start_image(void)
{
	if (counter->source == PT_FROM_PERF && !perf_open(&image_perf, true))
		return false;
	image_start = read_image();
	return true;
}

void counter_start(const char *name)
{
	counter = pt_counter_named(name);
	if (!counter)
		note("There is no counter called %.100s.", name);
	else if (!(counting = start_image()))
		note("The counter %s is not available: %s.", name,
		     strerror(errno));
}

void counter_after_fork(void)
{
	if (!counting)
		return;
	forked = true;
	counter_thread_forget(&image_perf);
	counting = start_image();
}

void counter_before_end(bool exiting)
{
	/* A fork that execs is one process, which the new image counts. */
	if (!counting || (forked && !exiting))
		return;

	char space[128];
	struct record_buffer buffer = BUFFER_IN(space);
	struct pt_counter_span span = { .start = image_start,
		                        .end = read_image() };

	buffer_begin(&buffer, PT_COUNTER, clock_now(), &span, sizeof span);
	buffer_string(&buffer, counter->name);
	buffer_flush(&buffer);
}
