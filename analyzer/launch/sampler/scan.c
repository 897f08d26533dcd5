#include "launch/sampler/scan.h"

#include "base/clock.h"
#include "launch/sampler/sharing.h"
#include "launch/trace_file/records.h"

#include <sys/syscall.h>
#include <unistd.h>

/* Headers before Linux 5.3 lack it. Such a kernel refuses the call. */
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif

enum {
	/* A child gets its pid before its parent lists it, so look twice. */
	SEARCHES_AFTER_CHANGE = 2,
	/* A sample is written when memory moves by both of these. */
	LEAST_CHANGE_KIB = 64,
	LEAST_CHANGE_DIVISOR = 128,
};

/* A traced process's END has its CPU time. Samples matter only if it dies. */
#define TRACED_CPU_STEP_NS (500 * MILLISECOND)

const char *scanner_open(struct process_scanner *scanner,
                         struct scan_scope scope)
{
	*scanner = (struct process_scanner){
		.finder = {
			.proc = &scanner->proc,
			.starts = { .fd = scope.trace, .offset = scope.trace_offset },
			.records = &scanner->records,
			.trace_path = scope.trace_path,
			.launcher_id = scope.launcher_id,
		},
		.unrelated = scope.unrelated,
		.launcher = { .pid = getpid(), .keep_open = true },
		.last_pid = UNKNOWN,
		.now_ns = scope.start_ns,
	};
	return proc_open(&scanner->proc);
}

static struct tracked_process *find(const struct process_scanner *scanner,
                                    pid_t pid)
{
	uint32_t index = map_get(&scanner->by_pid, pid);

	return index == NONE ? NULL : &scanner->processes.list.items[index];
}

static uint32_t in_units(int64_t value, int64_t unit)
{
	return known(value) ? MIN(MAX(value, 0) / unit, PT_UNKNOWN - 1)
	                    : PT_UNKNOWN;
}

static bool differs_enough(const struct tracked_process *process,
                           const struct pt_sample *sample)
{
	const struct pt_sample *before = &process->written;
	int64_t moved =
		llabs((int64_t)sample->anonymous_kib - before->anonymous_kib);

	/* Go writes no END, so only samples give its children's CPU time. */
	if (!before->pid || sample->children_ms != before->children_ms ||
	    moved >= MAX(LEAST_CHANGE_KIB,
	                 before->anonymous_kib / LEAST_CHANGE_DIVISOR))
		return true;
	return sample->cpu_ns - before->cpu_ns >=
	       (process->state == TRACED ? TRACED_CPU_STEP_NS : 1);
}

static void write_sample(struct process_scanner *scanner,
                         struct tracked_process *process)
{
	struct pt_sample sample = {
		.pid = process->entry.pid,
		.anonymous_kib = in_units(
			measure_subtract(process->memory.anonymous_bytes,
		                         process->shared_bytes -
		                                 process->shmem.charged_bytes),
			1024),
		.peak_rss_kib = in_units(process->memory.peak_rss_bytes, 1024),
		.children_ms =
			in_units(process->stat.children_cpu_ns, MILLISECOND),
		.cpu_ns = process->cpu_ns,
	};

	if (process->state == UNEXAMINED || process->state == ENDED)
		return;
	waits_write(&process->waits, process->entry.pid, process->stat.stopped,
	            &scanner->wait_samples);
	if (!differs_enough(process, &sample))
		return;
	buffer_add(&scanner->samples, &sample, sizeof sample);
	process->written = sample;
}

/* An untraced process writes no END, so a pidfd tells us when it exits. */
static void keep_exit_fd(struct process_scanner *scanner,
                         struct tracked_process *process)
{
	bool wanted =
		process->state == AWAITING_START || process->state == UNTRACED;

	if (!wanted && process->exit_fd >= 0) {
		close(process->exit_fd);
		process->exit_fd = -1;
		scanner->proc.spare_fds++;
	} else if (wanted && process->exit_fd < 0 && process->ran &&
	           scanner->proc.spare_fds > 0) {
		process->exit_fd =
			(int)syscall(SYS_pidfd_open, process->entry.pid, 0);
		scanner->proc.spare_fds -= process->exit_fd >= 0;
	}
}

/* A fork seen in only one scan was probably about to exec, and is left out. */
static void mark_ended(struct process_scanner *scanner,
                       struct tracked_process *process)
{
	struct pt_sample gone = { .pid = process->entry.pid, .flags = PT_GONE };

	if (!process->stat.forked ||
	    process->examined_ns < scanner->previous_ns)
		untraced_decide(&scanner->finder, process);
	if (process->state == UNTRACED)
		write_sample(scanner, process);
	if (process->state != ENDED && process->written.pid)
		buffer_add(&scanner->samples, &gone, sizeof gone);
	buffer_release(&process->strings);
	waits_release(&process->waits);
	process->state = ENDED;
	proc_forget(&scanner->proc, &process->entry);
	scanner->last_pid = UNKNOWN; /* its pid may be given out again */
	keep_exit_fd(scanner, process);
}

static void begin_image(struct process_scanner *scanner,
                        struct tracked_process *process)
{
	if (!process->stat.forked)
		untraced_decide(&scanner->finder, process);
	buffer_release(&process->strings);
	process->state = UNEXAMINED;
	process->written.pid = 0;
	process->shared_bytes = 0;
	process->shmem = (struct shmem_use){ 0 };
	process->counted_bytes = UNKNOWN;
}

/* An exiting process shows no memory, so it keeps its last values. */
static void read_memory(struct process_scanner *scanner,
                        struct tracked_process *process)
{
	struct proc_memory memory =
		process->state == TRACED
			? proc_memory_now(&scanner->proc, &process->entry)
			: proc_memory_peak(&scanner->proc, &process->entry);

	if (!known(memory.anonymous_bytes))
		return;
	process->memory = memory;
	shmem_read(&scanner->proc, process);
}

static void apply_stat(struct process_scanner *scanner,
                       struct tracked_process *process, struct proc_stat stat)
{
	bool between_images = !stat.layout;

	if (between_images) {
		stat.layout = process->stat.layout;
		stat.forked = process->stat.forked;
	} else if (stat.layout != process->stat.layout ||
	           stat.forked != process->stat.forked) {
		begin_image(scanner, process);
	}
	process->stat = stat;
	process->ran = true;
	waits_update(&process->waits, &scanner->proc, process->entry.pid,
	             stat.threads, process->cpu_ns);
	if (stat.ended)
		mark_ended(scanner, process);
	if (stat.ended || between_images)
		return;

	if (process->state == UNEXAMINED)
		untraced_check(&scanner->finder, process, scanner->now_ns);
	read_memory(scanner, process);

	/* The parent may have grown between our last reading and the fork. */
	struct tracked_process *parent = find(scanner, stat.parent);
	if (parent && parent->state != ENDED && stat.forked &&
	    !known(process->counted_bytes))
		read_memory(scanner, parent);
	sharing_estimate(process, parent);
}

/* Returns false once it has been reaped: its pid may be another's by then. */
static bool update_process(struct process_scanner *scanner,
                           struct tracked_process *process)
{
	int64_t cpu_ns = proc_cpu_ns(process->entry.pid);
	struct proc_stat stat;

	process->ran = false;
	if (cpu_ns == process->cpu_ns)
		return true;
	process->entry.keep_open = process->state != ENDED;
	if (!known(cpu_ns) ||
	    !proc_stat(&scanner->proc, &process->entry, &stat) ||
	    stat.born_ns != process->stat.born_ns) {
		mark_ended(scanner, process);
		return false;
	}
	process->cpu_ns = cpu_ns;
	if (process->state != ENDED)
		apply_stat(scanner, process, stat);
	return true;
}

/*
 * The kernel gives the start time in 10 ms ticks of CLOCK_BOOTTIME. We narrow
 * that down: the process started between the previous scan and this one.
 */
static int64_t estimate_birth(const struct process_scanner *scanner,
                              int64_t tick_ns)
{
	int64_t slept_ns = clock_read(CLOCK_BOOTTIME) - clock_now();
	int64_t earliest = tick_ns - slept_ns;
	int64_t latest = MIN(earliest + proc_tick_ns(), clock_now());

	if (latest > scanner->previous_ns)
		earliest = MAX(earliest, scanner->previous_ns);
	return MIN((earliest + latest) / 2, scanner->now_ns);
}

static void add_process(struct process_scanner *scanner, pid_t pid)
{
	int64_t cpu_ns = proc_cpu_ns(pid);
	struct proc_entry entry = { .pid = pid };
	struct proc_stat stat;

	if (!known(cpu_ns) || !proc_stat(&scanner->proc, &entry, &stat))
		return;
	map_put(&scanner->by_pid, pid, scanner->processes.list.count);
	struct tracked_process *process = VECTOR_PUSH(
		&scanner->processes.list,
		(struct tracked_process){
			.entry = entry,
			.nspid = pid,
			.first_parent = stat.parent,
			.exit_fd = -1,
			.cpu_ns = cpu_ns,
			.born_ns = estimate_birth(scanner, stat.born_ns),
			.memory = unknown_memory,
			.counted_bytes = UNKNOWN,
		});
	apply_stat(scanner, process, stat);
}

static void add_children(struct process_scanner *scanner,
                         struct proc_entry *parent, int threads)
{
	scanner->found.list.count = 0;
	proc_children(&scanner->proc, parent, threads, &scanner->found);
	FOR_EACH (child, &scanner->found.list) {
		if (!find(scanner, *child) &&
		    !pids_contain(scanner->unrelated, *child))
			add_process(scanner, *child);
	}
}

/* False while no process starts on the whole machine, as in a long compile. */
static bool expects_new_processes(struct process_scanner *scanner)
{
	int64_t last_pid = proc_last_pid(&scanner->proc);

	if (!known(last_pid) || last_pid != scanner->last_pid)
		scanner->searches_due = SEARCHES_AFTER_CHANGE;
	scanner->last_pid = last_pid;
	if (scanner->searches_due == 0)
		return false;
	scanner->searches_due--;
	return true;
}

static void add_new_processes(struct process_scanner *scanner)
{
	add_children(scanner, &scanner->launcher, 1);
	/* The list grows as we go, and so reaches every generation. */
	for (size_t i = 0; i < scanner->processes.list.count; i++) {
		struct tracked_process *parent =
			&scanner->processes.list.items[i];
		if (parent->ran && parent->state != ENDED)
			add_children(scanner, &parent->entry,
			             parent->stat.threads);
	}
}

static void update_all(struct process_scanner *scanner)
{
	size_t kept = 0;

	FOR_EACH (process, &scanner->processes.list) {
		if (process->stat.stopped)
			process->waits.sum.stopped_ns +=
				scanner->now_ns - scanner->previous_ns;
		if (!update_process(scanner, process))
			process->entry.pid = 0;
	}
	FOR_EACH (process, &scanner->processes.list) {
		if (process->entry.pid)
			scanner->processes.list.items[kept++] = *process;
	}
	if (kept == scanner->processes.list.count)
		return;
	scanner->processes.list.count = kept;
	map_release(&scanner->by_pid);
	for (size_t i = 0; i < kept; i++)
		map_put(&scanner->by_pid,
		        scanner->processes.list.items[i].entry.pid, i);
}

static void flush_samples(struct process_scanner *scanner, int64_t time_ns)
{
	struct pt_stamp stamp = { scanner->finder.launcher_id, time_ns };

	record_add_list(&scanner->records, PT_SAMPLES, stamp,
	                &scanner->samples);
	record_add_list(&scanner->records, PT_WAIT_SAMPLES, stamp,
	                &scanner->wait_samples);
}

void scanner_scan(struct process_scanner *scanner)
{
	scanner->previous_ns = scanner->now_ns;
	scanner->now_ns = clock_now();
	scanner->finder.starts_are_current = false;

	update_all(scanner);
	if (expects_new_processes(scanner))
		add_new_processes(scanner);
	shmem_update(&scanner->proc, &scanner->processes, &scanner->shmem);
	sharing_update(&scanner->proc, &scanner->processes,
	               &scanner->walk_credit_ns);
	FOR_EACH (process, &scanner->processes.list) {
		if (process->state == AWAITING_START)
			untraced_check(&scanner->finder, process,
			               scanner->now_ns);
		keep_exit_fd(scanner, process);
		write_sample(scanner, process);
	}
	flush_samples(scanner, scanner->now_ns);
}

void scanner_on_exit(struct process_scanner *scanner, pid_t pid)
{
	struct tracked_process *process = find(scanner, pid);
	int64_t time_ns = clock_now();

	scanner->finder.starts_are_current = false;
	update_process(scanner, process);
	mark_ended(scanner, process);
	flush_samples(scanner, time_ns);
}

int64_t scanner_finish(struct process_scanner *scanner)
{
	int64_t cpu_ns = 0;

	FOR_EACH (process, &scanner->processes.list) {
		untraced_decide(&scanner->finder, process);
		if (process->cpu_ns != (int64_t)process->written.cpu_ns)
			process->written.pid = 0;
		write_sample(scanner, process);
		cpu_ns += process->cpu_ns + process->stat.children_cpu_ns;
	}
	flush_samples(scanner, scanner->now_ns);
	return cpu_ns;
}

void scanner_close(struct process_scanner *scanner)
{
	FOR_EACH (process, &scanner->processes.list) {
		if (process->exit_fd >= 0)
			close(process->exit_fd);
		proc_forget(&scanner->proc, &process->entry);
		buffer_release(&process->strings);
		waits_release(&process->waits);
	}
	proc_forget(&scanner->proc, &scanner->launcher);
	VECTOR_RELEASE(&scanner->processes.list);
	VECTOR_RELEASE(&scanner->found.list);
	map_release(&scanner->by_pid);
	start_index_release(&scanner->finder.starts);
	buffer_release(&scanner->samples);
	buffer_release(&scanner->wait_samples);
	buffer_release(&scanner->records);
	proc_close(&scanner->proc);
}
