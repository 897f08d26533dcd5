#include "launch/sampler/untraced.h"

#include "launch/sampler/importcfg.h"
#include "launch/trace_file/destination.h"
#include "launch/trace_file/records.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* How long we wait for a START before we call a process untraced. */
#define START_TIMEOUT_NS (500 * MILLISECOND)

static void write_record(struct untraced_finder *finder,
                         const struct tracked_process *process, uint64_t image)
{
	struct pt_sampled_process record = {
		.stamp = { finder->launcher_id, process->examined_ns },
		.born_ns = process->born_ns,
		.image = image,
		.pid = process->entry.pid,
		.parent_pid = process->first_parent,
	};
	struct buffer *records = finder->records;
	size_t mark = record_begin(records, &record, sizeof record);

	if (!image)
		buffer_add(records, buffer_text(&process->strings),
		           process->strings.size);
	record_end(records, mark, PT_SAMPLED_PROCESS);
	if (!image && process->shut_out)
		record_add(records, PT_SHUT_OUT,
		           &(struct pt_shut_out){ record.stamp, record.pid },
		           sizeof(struct pt_shut_out));
}

static void set_state(struct tracked_process *process,
                      enum tracking_state state)
{
	process->state = state;
	buffer_release(&process->strings);
}

/*
 * Returns true if the process wrote a START. If it is in a nested pid
 * namespace, also records its outer pid, which the samples use.
 */
static bool match_start(struct untraced_finder *finder,
                        struct tracked_process *process)
{
	if (!finder->starts_are_current)
		start_index_update(&finder->starts);
	finder->starts_are_current = true;

	uint64_t image = start_index_take(&finder->starts, process->nspid,
	                                  buffer_text(&process->strings),
	                                  process->born_ns - proc_tick_ns());
	if (!image)
		return false;
	if (process->nspid != process->entry.pid)
		write_record(finder, process, image);
	set_state(process, TRACED);
	return true;
}

static void add_link(struct proc *proc, struct tracked_process *process,
                     const char *name)
{
	proc_read_link(proc, process->entry.pid, name);
	record_add_string(&process->strings, buffer_text(&proc->text));
}

/* A program may have overwritten its arguments, the last NUL included. */
static bool add_arguments(struct proc *proc, struct tracked_process *process)
{
	const struct buffer *text = &proc->text;

	if (!proc_read(proc, process->entry.pid, "cmdline") || text->size == 0)
		return false;
	buffer_add(&process->strings, text->data,
	           text->size + (text->data[text->size - 1] != '\0'));
	return true;
}

/* True if the trace is missing or read-only under the process's own root. */
static bool is_shut_out(const struct untraced_finder *finder, pid_t pid)
{
	char path[PATH_MAX + 32];

	snprintf(path, sizeof path, "/proc/%d/root%s", pid, finder->trace_path);
	return access(path, W_OK) < 0 && (errno == ENOENT || errno == EROFS) &&
	       path_is_file(finder->trace_path, finder->starts.fd);
}

/* False if it has meanwhile ended or become another program. */
static bool describe(struct proc *proc, struct tracked_process *process)
{
	struct proc_stat after;

	add_link(proc, process, "cwd");
	return add_arguments(proc, process) &&
	       proc_stat(proc, &process->entry, &after) &&
	       after.layout == process->stat.layout;
}

static void examine(struct untraced_finder *finder,
                    struct tracked_process *process)
{
	struct proc *proc = finder->proc;
	bool forked = process->stat.forked;

	if (!forked)
		add_link(proc, process, "exe");
	if (match_start(finder, process))
		return;

	process->memory = proc_memory_peak(proc, &process->entry);
	process->nspid =
		(pid_t)known_or(process->memory.nspid, process->entry.pid);
	if (match_start(finder, process))
		return;
	/* describe() then checks that the process was still there. */
	process->shut_out = !forked && is_shut_out(finder, process->entry.pid);
	if (!forked && !describe(proc, process)) {
		set_state(process, UNEXAMINED);
		return;
	}
	process->state = AWAITING_START;
	record_importcfg(finder->records,
	                 (struct pt_inputs){ { 0, process->examined_ns },
	                                     process->entry.pid },
	                 &process->strings);
}

void untraced_check(struct untraced_finder *finder,
                    struct tracked_process *process, int64_t now_ns)
{
	if (process->state == UNEXAMINED) {
		process->examined_ns = now_ns;
		examine(finder, process);
	} else if (now_ns - process->examined_ns >= START_TIMEOUT_NS) {
		untraced_decide(finder, process);
	} else if (process->state == AWAITING_START) {
		match_start(finder, process);
	}
}

void untraced_decide(struct untraced_finder *finder,
                     struct tracked_process *process)
{
	if (process->state != AWAITING_START || match_start(finder, process))
		return;
	write_record(finder, process, 0);
	set_state(process, UNTRACED);
}
