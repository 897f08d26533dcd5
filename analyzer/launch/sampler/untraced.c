#include "launch/sampler/untraced.h"

#include "launch/trace_file/records.h"

/* How long the loader may take to reach our library, as far as we wait. */
#define PATIENCE_NS (500 * MILLISECOND)

static void write_sighting(struct sightings *sightings,
                           const struct watched *process, uint64_t image)
{
	struct pt_sighting sighting = {
		.stamp = { sightings->author, process->examined_ns },
		.born_ns = process->born_ns,
		.image = image,
		.pid = process->entry.pid,
		.parent_pid = process->first_parent,
	};
	struct buffer *records = sightings->records;
	size_t mark = record_begin(records, &sighting, sizeof sighting);

	if (!image)
		buffer_add(records, buffer_text(&process->sighting),
		           process->sighting.size);
	record_end(records, mark, PT_SIGHTING);
}

static void settle(struct watched *process, enum standing standing)
{
	process->standing = standing;
	buffer_release(&process->sighting);
}

/* The reader cannot match the pids of an inner namespace without our help. */
static bool claim_start(struct sightings *sightings, struct watched *process)
{
	if (!sightings->roll_is_current)
		roll_catch_up(&sightings->roll);
	sightings->roll_is_current = true;

	uint64_t image = roll_claim(&sightings->roll, process->inner_pid,
	                            buffer_text(&process->sighting),
	                            process->born_ns - proc_tick_ns());
	if (!image)
		return false;
	if (process->inner_pid != process->entry.pid)
		write_sighting(sightings, process, image);
	settle(process, RECORDED);
	return true;
}

static void add_link(struct proc *proc, struct watched *process,
                     const char *name)
{
	proc_read_link(proc, process->entry.pid, name);
	record_add_string(&process->sighting, buffer_text(&proc->text));
}

/* A program may have overwritten its arguments, the last NUL included. */
static bool add_arguments(struct proc *proc, struct watched *process)
{
	const struct buffer *text = &proc->text;

	if (!proc_read(proc, process->entry.pid, "cmdline") || text->size == 0)
		return false;
	buffer_add(&process->sighting, text->data,
	           text->size + (text->data[text->size - 1] != '\0'));
	return true;
}

/* False if it has meanwhile ended or become another program. */
static bool describe(struct proc *proc, struct watched *process)
{
	struct proc_state after;

	add_link(proc, process, "cwd");
	return add_arguments(proc, process) &&
	       proc_state(proc, &process->entry, &after) &&
	       after.layout == process->state.layout;
}

static void examine(struct sightings *sightings, struct watched *process)
{
	struct proc *proc = sightings->proc;
	bool forked = process->state.forked;

	if (!forked)
		add_link(proc, process, "exe");
	if (claim_start(sightings, process))
		return;

	process->memory = proc_memory_peak(proc, &process->entry);
	process->inner_pid =
		(pid_t)known_or(process->memory.inner_pid, process->entry.pid);
	if (claim_start(sightings, process))
		return;
	if (forked || describe(proc, process))
		process->standing = AWAITED;
	else
		settle(process, UNEXAMINED);
}

void sighting_advance(struct sightings *sightings, struct watched *process,
                      int64_t now_ns)
{
	if (process->standing == UNEXAMINED) {
		process->examined_ns = now_ns;
		examine(sightings, process);
	} else if (process->standing == AWAITED &&
	           !claim_start(sightings, process) &&
	           now_ns - process->examined_ns >= PATIENCE_NS) {
		write_sighting(sightings, process, 0);
		settle(process, SIGHTED);
	}
}

void sighting_conclude(struct sightings *sightings, struct watched *process)
{
	if (process->standing != AWAITED || claim_start(sightings, process))
		return;
	write_sighting(sightings, process, 0);
	settle(process, SIGHTED);
}
