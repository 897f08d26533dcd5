#include "launch/sampler/scan.h"

#include "base/clock.h"
#include "launch/sampler/sharing.h"
#include "launch/trace_file/records.h"

#include <sys/syscall.h>
#include <unistd.h>

enum {
	/* A child has its pid a little before its parent lists it. */
	SEARCHES_AFTER_CHANGE = 2,
	/* Memory has changed when it moves by both of these. */
	LEAST_CHANGE_KIB = 64,
	LEAST_CHANGE_DIVISOR = 128,
};

/* A recorded process's own END has its CPU time, unless it is killed. */
#define RECORDED_CPU_STEP_NS (500 * MILLISECOND)

const char *census_open(struct census *census, struct census_scope scope)
{
	*census = (struct census){
		.sightings = {
			.proc = &census->proc,
			.roll = { .fd = scope.trace, .offset = scope.trace_offset },
			.records = &census->records,
			.author = scope.author,
		},
		.strangers = scope.strangers,
		.launcher = { .pid = getpid(), .lasting = true },
		.last_pid = UNKNOWN,
		.now_ns = scope.start_ns,
	};
	return proc_open(&census->proc);
}

static struct watched *find(const struct census *census, pid_t pid)
{
	uint32_t index = map_get(&census->by_pid, pid);

	return index == NONE ? NULL : &census->processes.list.items[index];
}

static uint32_t in_units(int64_t value, int64_t unit)
{
	return known(value) ? MIN(MAX(value, 0) / unit, PT_UNKNOWN - 1)
	                    : PT_UNKNOWN;
}

static bool differs_enough(const struct watched *process,
                           const struct pt_sample *sample)
{
	const struct pt_sample *before = &process->written;
	int64_t moved =
		llabs((int64_t)sample->anonymous_kib - before->anonymous_kib);

	/* Go's driver writes no END to tell its own time from its children's.
	 */
	if (!before->pid || sample->children_ms != before->children_ms ||
	    moved >= MAX(LEAST_CHANGE_KIB,
	                 before->anonymous_kib / LEAST_CHANGE_DIVISOR))
		return true;
	return sample->cpu_ns - before->cpu_ns >=
	       (process->standing == RECORDED ? RECORDED_CPU_STEP_NS : 1);
}

static void write_sample(struct census *census, struct watched *process)
{
	struct pt_sample sample = {
		.pid = process->entry.pid,
		.anonymous_kib = in_units(
			measure_subtract(process->memory.anonymous_bytes,
		                         process->shared_bytes),
			1024),
		.peak_rss_kib = in_units(process->memory.peak_rss_bytes, 1024),
		.children_ms =
			in_units(process->state.children_cpu_ns, MILLISECOND),
		.cpu_ns = process->cpu_ns,
	};

	if (process->standing == UNEXAMINED || process->standing == ENDED ||
	    !differs_enough(process, &sample))
		return;
	buffer_add(&census->samples, &sample, sizeof sample);
	process->written = sample;
}

/* Only from outside can the end of an opaque process be timed. */
static void keep_exit_fd(struct census *census, struct watched *process)
{
	bool wanted =
		process->standing == AWAITED || process->standing == SIGHTED;

	if (!wanted && process->exit_fd >= 0) {
		close(process->exit_fd);
		process->exit_fd = -1;
		census->proc.spare_fds++;
	} else if (wanted && process->exit_fd < 0 && process->ran &&
	           census->proc.spare_fds > 0) {
		process->exit_fd =
			(int)syscall(SYS_pidfd_open, process->entry.pid, 0);
		census->proc.spare_fds -= process->exit_fd >= 0;
	}
}

/* A fork that was met only once is taken for a spawn caught before its exec. */
static void see_off(struct census *census, struct watched *process)
{
	struct pt_sample gone = { .pid = process->entry.pid, .flags = PT_GONE };

	if (!process->state.forked ||
	    process->examined_ns < census->previous_ns)
		sighting_conclude(&census->sightings, process);
	if (process->standing == SIGHTED)
		write_sample(census, process);
	if (process->standing != ENDED && process->written.pid)
		buffer_add(&census->samples, &gone, sizeof gone);
	buffer_release(&process->sighting);
	process->standing = ENDED;
	proc_forget(&census->proc, &process->entry);
	census->last_pid = UNKNOWN; /* its pid may be given out again */
	keep_exit_fd(census, process);
}

static void begin_image(struct census *census, struct watched *process)
{
	if (!process->state.forked)
		sighting_conclude(&census->sightings, process);
	buffer_release(&process->sighting);
	process->standing = UNEXAMINED;
	process->written.pid = 0;
	process->shared_bytes = 0;
	process->counted_bytes = UNKNOWN;
}

/* A process that is ending has no values, and keeps its last. */
static void read_memory(struct census *census, struct watched *process)
{
	struct proc_memory memory =
		process->standing == RECORDED
			? proc_memory_now(&census->proc, &process->entry)
			: proc_memory_peak(&census->proc, &process->entry);

	if (known(memory.anonymous_bytes))
		process->memory = memory;
}

static void take_state(struct census *census, struct watched *process,
                       struct proc_state state)
{
	bool between_images = !state.layout;

	if (between_images) {
		state.layout = process->state.layout;
		state.forked = process->state.forked;
	} else if (state.layout != process->state.layout ||
	           state.forked != process->state.forked) {
		begin_image(census, process);
	}
	process->state = state;
	process->ran = true;
	if (state.ended)
		see_off(census, process);
	if (state.ended || between_images)
		return;

	if (process->standing == UNEXAMINED)
		sighting_advance(&census->sightings, process, census->now_ns);
	read_memory(census, process);

	/* The parent may have grown between our look at it and its fork. */
	struct watched *parent = find(census, state.parent);
	if (parent && parent->standing != ENDED && state.forked &&
	    !known(process->counted_bytes))
		read_memory(census, parent);
	sharing_estimate(process, parent);
}

/* Returns false once it has been reaped: its pid may be another's by then. */
static bool revisit(struct census *census, struct watched *process)
{
	int64_t cpu_ns = proc_cpu_ns(process->entry.pid);
	struct proc_state state;

	process->ran = false;
	if (cpu_ns == process->cpu_ns)
		return true;
	process->entry.lasting = process->standing != ENDED;
	if (!known(cpu_ns) ||
	    !proc_state(&census->proc, &process->entry, &state) ||
	    state.born_ns != process->state.born_ns) {
		see_off(census, process);
		return false;
	}
	process->cpu_ns = cpu_ns;
	if (process->standing != ENDED)
		take_state(census, process, state);
	return true;
}

/* The kernel gives a tick on another clock, and the rounds give two bounds. */
static int64_t estimate_birth(const struct census *census, int64_t tick_ns)
{
	int64_t slept_ns = clock_read(CLOCK_BOOTTIME) - clock_now();
	int64_t earliest = tick_ns - slept_ns;
	int64_t latest = MIN(earliest + proc_tick_ns(), clock_now());

	if (latest > census->previous_ns)
		earliest = MAX(earliest, census->previous_ns);
	return MIN((earliest + latest) / 2, census->now_ns);
}

static void meet(struct census *census, pid_t pid)
{
	int64_t cpu_ns = proc_cpu_ns(pid);
	struct proc_entry entry = { .pid = pid };
	struct proc_state state;

	if (!known(cpu_ns) || !proc_state(&census->proc, &entry, &state))
		return;
	map_put(&census->by_pid, pid, census->processes.list.count);
	struct watched *process = VECTOR_PUSH(
		&census->processes.list,
		(struct watched){
			.entry = entry,
			.inner_pid = pid,
			.first_parent = state.parent,
			.exit_fd = -1,
			.cpu_ns = cpu_ns,
			.born_ns = estimate_birth(census, state.born_ns),
			.memory = { UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
	                            UNKNOWN },
			.counted_bytes = UNKNOWN,
		});
	take_state(census, process, state);
}

static void meet_children(struct census *census, struct proc_entry *parent,
                          int threads)
{
	census->found.list.count = 0;
	proc_children(&census->proc, parent, threads, &census->found);
	FOR_EACH (child, &census->found.list) {
		if (!find(census, *child) &&
		    !pids_hold(census->strangers, *child))
			meet(census, *child);
	}
}

/* False while no process has been born anywhere, as in a long compile. */
static bool expects_newcomers(struct census *census)
{
	int64_t last_pid = proc_last_pid(&census->proc);

	if (!known(last_pid) || last_pid != census->last_pid)
		census->searches_due = SEARCHES_AFTER_CHANGE;
	census->last_pid = last_pid;
	if (census->searches_due == 0)
		return false;
	census->searches_due--;
	return true;
}

static void meet_newcomers(struct census *census)
{
	meet_children(census, &census->launcher, 1);
	/* The list grows as we go, and so reaches every generation. */
	for (size_t i = 0; i < census->processes.list.count; i++) {
		struct watched *parent = &census->processes.list.items[i];
		if (parent->ran && parent->standing != ENDED)
			meet_children(census, &parent->entry,
			              parent->state.threads);
	}
}

static void revisit_all(struct census *census)
{
	size_t kept = 0;

	FOR_EACH (process, &census->processes.list) {
		if (!revisit(census, process))
			process->entry.pid = 0;
	}
	FOR_EACH (process, &census->processes.list) {
		if (process->entry.pid)
			census->processes.list.items[kept++] = *process;
	}
	if (kept == census->processes.list.count)
		return;
	census->processes.list.count = kept;
	map_release(&census->by_pid);
	for (size_t i = 0; i < kept; i++)
		map_put(&census->by_pid,
		        census->processes.list.items[i].entry.pid, i);
}

static void seal_samples(struct census *census, int64_t time_ns)
{
	struct pt_samples samples = { { census->sightings.author, time_ns } };

	if (census->samples.size == 0)
		return;

	size_t mark = record_begin(&census->records, &samples, sizeof samples);
	buffer_add(&census->records, census->samples.data,
	           census->samples.size);
	record_end(&census->records, mark, PT_SAMPLES);
	buffer_truncate(&census->samples, 0);
}

void census_round(struct census *census)
{
	census->previous_ns = census->now_ns;
	census->now_ns = clock_now();
	census->sightings.roll_is_current = false;

	revisit_all(census);
	if (expects_newcomers(census))
		meet_newcomers(census);
	sharing_update(&census->proc, &census->processes,
	               &census->walk_credit_ns);
	FOR_EACH (process, &census->processes.list) {
		if (process->standing == AWAITED)
			sighting_advance(&census->sightings, process,
			                 census->now_ns);
		keep_exit_fd(census, process);
		write_sample(census, process);
	}
	seal_samples(census, census->now_ns);
}

void census_notice_exit(struct census *census, pid_t pid)
{
	struct watched *process = find(census, pid);
	int64_t time_ns = clock_now();

	census->sightings.roll_is_current = false;
	revisit(census, process);
	see_off(census, process);
	seal_samples(census, time_ns);
}

int64_t census_conclude(struct census *census)
{
	int64_t cpu_ns = 0;

	FOR_EACH (process, &census->processes.list) {
		sighting_conclude(&census->sightings, process);
		if (process->cpu_ns != (int64_t)process->written.cpu_ns)
			process->written.pid = 0;
		write_sample(census, process);
		cpu_ns += process->cpu_ns + process->state.children_cpu_ns;
	}
	seal_samples(census, census->now_ns);
	return cpu_ns;
}

void census_close(struct census *census)
{
	FOR_EACH (process, &census->processes.list) {
		if (process->exit_fd >= 0)
			close(process->exit_fd);
		proc_forget(&census->proc, &process->entry);
		buffer_release(&process->sighting);
	}
	proc_forget(&census->proc, &census->launcher);
	VECTOR_RELEASE(&census->processes.list);
	VECTOR_RELEASE(&census->found.list);
	map_release(&census->by_pid);
	roll_release(&census->sightings.roll);
	buffer_release(&census->samples);
	buffer_release(&census->records);
	proc_close(&census->proc);
}
