#include "cli/run/record_tree.h"

#include "cli/run/isolate.h"
#include "format/graph_records.h"
#include "launch/trace_file/records.h"
#include "load/tree/build_tree.h"
#include "model/classify/classify.h"
#include "trace/trace.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static struct pt_stamp stamp_of(const struct run *run, uint32_t process,
                                int64_t time_ns)
{
	return (struct pt_stamp){ run->image_ids[process],
		                  (uint64_t)(run->monotonic_ns + time_ns) };
}

static void add_target(struct buffer *records, const struct run *run,
                       uint32_t number)
{
	const struct target *target = &run->targets.items[number];
	struct pt_target fixed = {
		.stamp = stamp_of(run, target->tool, 0),
		.modified_ns = target->modified_ns > PT_FILE_MISSING
		                       ? (uint64_t)target->modified_ns
		                       : PT_TIME_UNKNOWN,
		.number = number,
		.flags = target->phony ? PT_PHONY : 0,
	};
	size_t mark = record_begin(records, &fixed, sizeof fixed);

	record_add_string(records, target->name);
	FOR_EACH_PREREQUISITE (each, run, target) {
		uint32_t word = (uint32_t)each->target * PT_PREREQUISITE_KINDS +
		                each->kind;

		buffer_add(records, &word, sizeof word);
	}
	record_end(records, mark, PT_TARGET);
}

static void add_job(struct buffer *records, const struct run *run,
                    const struct job *job)
{
	const struct process *child = run_process(run, job->process);
	struct pt_job fixed = {
		.stamp = stamp_of(run, child->parent, child->start_ns),
		.pid = (uint32_t)child->pid,
		.target = job->target,
		.pool = job->pool,
		.pool_depth = job->pool_depth,
		.flags = (job->prepares ? PT_PREPARES : 0) |
		         (job->knows_fifo ? PT_KNOWS_FIFO : 0),
	};

	record_add(records, PT_JOB, &fixed, sizeof fixed);
}

static void add_hint(struct buffer *records, const struct run *run,
                     const struct hint *hint)
{
	const struct process *process = run_process(run, hint->process);
	struct pt_inputs inputs = {
		stamp_of(run, hint->process, process->start_ns),
		(uint32_t)process->pid,
	};

	if (hint->input) {
		size_t mark = record_begin(records, &inputs, sizeof inputs);

		record_add_string(records, hint->input);
		record_end(records, mark, PT_INPUTS);
	} else {
		struct pt_metadata metadata = {
			inputs,
			(uint64_t)hint->metadata_ns,
			(uint32_t)(100 * hint->parallelism),
		};

		record_add(records, PT_METADATA, &metadata, sizeof metadata);
	}
}

static void add_output_size(struct buffer *records, const struct run *run,
                            const struct process *linker)
{
	struct pt_output_size size = {
		{ stamp_of(run, process_id(run, linker), linker->start_ns),
		  (uint32_t)linker->pid },
		(uint64_t)linker->extra->output_bytes,
		(uint64_t)linker->extra->debug_bytes,
	};

	record_add(records, PT_OUTPUT_SIZE, &size, sizeof size);
}

void record_tree_of(struct run *run, void *recording)
{
	size_t target = run->targets.count, job = run->jobs.count;
	size_t hint = run->hints.count;
	struct buffer records = { 0 };

	read_build_tree(run);
	while (target < run->targets.count)
		add_target(&records, run, (uint32_t)target++);
	while (job < run->jobs.count)
		add_job(&records, run, &run->jobs.items[job++]);
	while (hint < run->hints.count)
		add_hint(&records, run, &run->hints.items[hint++]);
	FOR_EACH (process, &run->processes) {
		if (process->extra && process->extra->output_bytes > 0)
			add_output_size(&records, run, process);
	}
	record_add(&records, PT_TREE_READ, &(struct pt_tree_read){ 0 },
	           sizeof(struct pt_tree_read));
	recording_append(recording, &records);
	buffer_release(&records);
	run->tree_read = true;
}

static void append_tree(struct run *run, void *recording)
{
	classify_run(run, NULL);
	record_tree_of(run, recording);
	run_free(run);
}

/* Reads only the last run, since a series may have many. */
static void load_last_run(void *context)
{
	struct recording *recording = context;
	int fd = open(recording->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	off_t size = lseek(fd, 0, SEEK_END);
	if (size <= recording->run_at)
		return;

	const char *data =
		mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (data == MAP_FAILED)
		return;

	struct bytes last = bytes_after((struct bytes){ data, (size_t)size },
	                                (size_t)recording->run_at);
	struct error ignored;
	trace_load(input_open_memory(recording->path, last), true,
	           (struct run_sink){ append_tree, recording }, &ignored);
}

/* If this fails, `report` reads the tree instead. */
void record_build_tree(struct recording *recording)
{
	isolate(load_last_run, recording);
}
