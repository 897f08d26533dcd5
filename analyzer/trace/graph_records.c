#include "trace/graph_records.h"

#include "base/hash.h"
#include "base/memory.h"
#include "format/graph_records.h"
#include "trace/reader.h"

struct pid_index {
	struct map latest;
	uint32_t *earlier; /* by process: the one that had its key before */
};

struct graph_reader {
	struct run *run;
	struct map targets;        /* by tool and number */
	struct pid_index children; /* by parent and pid */
	struct pid_index untraced; /* by pid */
	/* By process, for a tool. */
	const char **dirs;
	bool *lost_target;
};

/* A record's fixed part, the rest of it, and the process of its stamp. */
struct graph_record {
	const void *fixed;
	struct bytes rest;
	uint32_t process;
};

static int64_t run_time_of(const struct run *run, struct pt_stamp stamp)
{
	return (int64_t)MIN(stamp.time_ns, (uint64_t)MEASURE_LIMIT) -
	       run->monotonic_ns;
}

/* The last process with this key to start by the stamp's time, or NONE. */
static uint32_t find_pid(const struct run *run, const struct pid_index *index,
                         uint64_t key, struct pt_stamp stamp)
{
	uint32_t id = map_get(&index->latest, key);

	while (id != NONE &&
	       run_process(run, id)->start_ns > run_time_of(run, stamp))
		id = index->earlier[id];
	return id;
}

static void read_target(struct graph_reader *reader, struct graph_record record)
{
	const struct pt_target *fixed = record.fixed;
	struct run *run = reader->run;
	bool dated = fixed->modified_ns > PT_FILE_MISSING &&
	             fixed->modified_ns <= INT64_MAX;
	struct target target = {
		.name = take_string(&run->strings, &record.rest) ?: "",
		.modified_ns = dated ? (int64_t)fixed->modified_ns : UNKNOWN,
		.tool = record.process,
		.first_prerequisite = (uint32_t)run->prerequisites.count,
		.phony = fixed->flags & PT_PHONY,
		.missing = fixed->modified_ns == PT_FILE_MISSING,
	};

	for (uint32_t word; record.rest.size >= sizeof word;
	     record.rest = bytes_after(record.rest, sizeof word)) {
		memcpy(&word, record.rest.data, sizeof word);
		VECTOR_PUSH(
			&run->prerequisites,
			(struct prerequisite){ word / PT_PREREQUISITE_KINDS,
		                               MIN(word % PT_PREREQUISITE_KINDS,
		                                   PREREQUISITE_MADE_WITH) });
		target.prerequisite_count++;
	}
	map_put(&reader->targets, hash_combine(record.process, fixed->number),
	        (uint32_t)run->targets.count);
	VECTOR_PUSH(&run->targets, target);
}

static void read_job(struct graph_reader *reader, struct graph_record record)
{
	const struct pt_job *fixed = record.fixed;
	struct run *run = reader->run;
	uint32_t child = find_pid(run, &reader->children,
	                          hash_combine(record.process, fixed->pid),
	                          fixed->stamp);

	if (child == NONE)
		return;

	/* The tool's own START has the directory from before its -C. */
	if (!reader->dirs[record.process] && !run_process(run, child)->forked)
		reader->dirs[record.process] = run_process(run, child)->cwd;
	VECTOR_PUSH(&run->jobs,
	            (struct job){
			    .process = child,
			    .target = fixed->target,
			    .pool = fixed->pool,
			    .pool_depth = fixed->pool_depth,
			    .prepares = fixed->flags & PT_PREPARES,
			    .serial = fixed->flags & PT_SERIAL,
			    .may_fail = fixed->flags & PT_MAY_FAIL,
			    .knows_fifo = fixed->flags & PT_KNOWS_FIFO,
		    });
}

static void read_inputs(struct graph_reader *reader, struct graph_record record)
{
	struct run *run = reader->run;

	for (const char *input;
	     (input = take_name(&run->strings, &record.rest));)
		VECTOR_PUSH(&run->hints,
		            (struct hint){ record.process, .input = input,
		                           UNKNOWN });
}

static void read_metadata(struct graph_reader *reader,
                          struct graph_record record)
{
	const struct pt_metadata *fixed = record.fixed;

	VECTOR_PUSH(&reader->run->hints,
	            (struct hint){
			    record.process,
			    (float)MAX(fixed->threads_percent, 100) / 100, NULL,
			    (int64_t)MIN(fixed->since_start_ns,
	                                 (uint64_t)MEASURE_LIMIT) });
}

static void read_output_size(struct graph_reader *reader,
                             struct graph_record record)
{
	const struct pt_output_size *fixed = record.fixed;
	struct process_extra *extra =
		run_process_extra(reader->run, record.process);

	extra->output_bytes =
		(int64_t)MIN(fixed->bytes, (uint64_t)MEASURE_LIMIT);
	extra->debug_bytes = fixed->debug_bytes <= (uint64_t)extra->output_bytes
	                             ? (int64_t)fixed->debug_bytes
	                             : UNKNOWN;
}

static const struct {
	size_t fixed_size;
	void (*read)(struct graph_reader *reader, struct graph_record record);
} kinds[] = {
	[PT_TARGET] = { sizeof(struct pt_target), read_target },
	[PT_JOB] = { sizeof(struct pt_job), read_job },
	[PT_INPUTS] = { sizeof(struct pt_inputs), read_inputs },
	[PT_METADATA] = { sizeof(struct pt_metadata), read_metadata },
	[PT_OUTPUT_SIZE] = { sizeof(struct pt_output_size), read_output_size },
};

bool is_graph_record(unsigned kind)
{
	return kind == PT_TREE_READ ||
	       (kind < COUNT_OF(kinds) && kinds[kind].read);
}

static void index_pid(struct pid_index *index, uint64_t key, uint32_t process)
{
	index->earlier[process] = map_get(&index->latest, key);
	map_put(&index->latest, key, process);
}

static void index_processes(struct graph_reader *reader)
{
	for (uint32_t id = 0; id < reader->run->processes.count; id++) {
		const struct process *process = run_process(reader->run, id);
		uint32_t pid = (uint32_t)process->pid;

		if (!process->in_place)
			index_pid(&reader->children,
			          hash_combine(process->parent, pid), id);
		if (process->opaque)
			index_pid(&reader->untraced, pid, id);
	}
}

static void read_record(struct graph_reader *reader,
                        const struct trace_ids *ids, struct raw_record raw)
{
	const struct pt_stamp *stamp = (const void *)raw.body;

	reader->run->tree_read |= raw.kind == PT_TREE_READ;
	if (raw.kind == PT_TREE_READ || raw.size < kinds[raw.kind].fixed_size)
		return;

	struct graph_record record = {
		stamp,
		bytes_after((struct bytes){ raw.body, raw.size },
		            kinds[raw.kind].fixed_size),
		stamp->process ? map_get(&ids->images, stamp->process) : NONE,
	};
	if (!stamp->process &&
	    (raw.kind == PT_INPUTS || raw.kind == PT_METADATA ||
	     raw.kind == PT_OUTPUT_SIZE))
		record.process = find_pid(
			reader->run, &reader->untraced,
			((const struct pt_inputs *)record.fixed)->pid, *stamp);
	if (record.process != NONE)
		kinds[raw.kind].read(reader, record);
}

static uint32_t target_numbered(struct graph_reader *reader, uint32_t tool,
                                uint32_t number)
{
	uint32_t target = map_get(&reader->targets, hash_combine(tool, number));

	reader->lost_target[tool] |= target == NONE;
	return target;
}

/* Turns the tools' own numbers into indices in the run. */
static void link_targets(struct graph_reader *reader)
{
	struct run *run = reader->run;
	uint32_t kept = 0;

	FOR_EACH (target, &run->targets) {
		uint32_t first = target->first_prerequisite;

		target->dir = reader->dirs[target->tool];
		target->first_prerequisite = kept;
		for (uint32_t i = 0; i < target->prerequisite_count; i++) {
			struct prerequisite each =
				run->prerequisites.items[first + i];
			uint32_t index = target_numbered(reader, target->tool,
			                                 each.target);

			if (index != NONE)
				run->prerequisites.items[kept++] =
					(struct prerequisite){ index,
					                       each.kind };
		}
		target->prerequisite_count = kept - target->first_prerequisite;
	}
	run->prerequisites.count = kept;
}

static void link_jobs(struct graph_reader *reader)
{
	struct run *run = reader->run;
	size_t kept = 0;

	FOR_EACH (job, &run->jobs) {
		uint32_t tool = run_process(run, job->process)->parent;

		if (job->target != PT_NO_TARGET)
			job->target =
				target_numbered(reader, tool, job->target);
		if (!reader->lost_target[tool])
			run->jobs.items[kept++] = *job;
	}
	run->jobs.count = kept;
}

void graph_records_load(struct run *run, const struct trace_ids *ids,
                        const struct raw_record *records, size_t count)
{
	struct graph_reader reader = {
		.run = run,
		.children.earlier = ALLOCATE(uint32_t, run->processes.count),
		.untraced.earlier = ALLOCATE(uint32_t, run->processes.count),
		.dirs = ALLOCATE(const char *, run->processes.count),
		.lost_target = ALLOCATE(bool, run->processes.count),
	};

	index_processes(&reader);
	for (size_t i = 0; i < count; i++)
		read_record(&reader, ids, records[i]);
	link_targets(&reader);
	link_jobs(&reader);

	map_release(&reader.targets);
	map_release(&reader.children.latest);
	map_release(&reader.untraced.latest);
	free(reader.children.earlier);
	free(reader.untraced.earlier);
	free(reader.dirs);
	free(reader.lost_target);
}
