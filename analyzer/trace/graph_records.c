#include "trace/graph_records.h"

#include "base/hash.h"
#include "base/memory.h"
#include "format/graph_records.h"
#include "trace/reader.h"

struct graph_reader {
	struct run *run;
	struct map targets;  /* by tool and number */
	struct map children; /* the latest, by parent and pid */
	uint32_t *earlier; /* by process: the sibling that had its pid before */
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
	uint32_t child = map_get(&reader->children,
	                         hash_combine(record.process, fixed->pid));

	while (child != NONE && run_process(run, child)->start_ns >
	                                run_time_of(run, fixed->stamp))
		child = reader->earlier[child];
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

static const struct {
	size_t fixed_size;
	void (*read)(struct graph_reader *reader, struct graph_record record);
} kinds[] = {
	[PT_TARGET] = { sizeof(struct pt_target), read_target },
	[PT_JOB] = { sizeof(struct pt_job), read_job },
};

bool is_graph_record(unsigned kind)
{
	return kind < COUNT_OF(kinds) && kinds[kind].read;
}

static void index_children(struct graph_reader *reader)
{
	FOR_EACH (child, &reader->run->processes) {
		uint32_t id = process_id(reader->run, child);
		uint64_t key =
			hash_combine(child->parent, (uint32_t)child->pid);

		if (child->in_place)
			continue;
		reader->earlier[id] = map_get(&reader->children, key);
		map_put(&reader->children, key, id);
	}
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
		.earlier = ALLOCATE(uint32_t, run->processes.count),
		.dirs = ALLOCATE(const char *, run->processes.count),
		.lost_target = ALLOCATE(bool, run->processes.count),
	};

	index_children(&reader);
	for (size_t i = 0; i < count; i++) {
		const struct pt_stamp *stamp = (const void *)records[i].body;
		struct bytes body = { records[i].body, records[i].size };
		size_t fixed_size = kinds[records[i].kind].fixed_size;
		uint32_t process = map_get(&ids->images, stamp->process);

		if (body.size >= fixed_size && process != NONE)
			kinds[records[i].kind].read(
				&reader,
				(struct graph_record){
					stamp, bytes_after(body, fixed_size),
					process });
	}
	link_targets(&reader);
	link_jobs(&reader);

	map_release(&reader.targets);
	map_release(&reader.children);
	free(reader.earlier);
	free(reader.dirs);
	free(reader.lost_target);
}
