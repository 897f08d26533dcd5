#include "analysis/rebuilds/observed.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/text.h"

struct observer {
	const struct run *run;
	const struct step_graph *graph;
	struct observed found;
	struct map by_path;
};

/* A cache is filled by whichever step comes first, and any order works. */
static bool is_cached(const char *path)
{
	return strstr(path, "/__pycache__/") ||
	       strstr(path, "/.cache/ccache/") || strstr(path, "/.ccache/") ||
	       strstr(path, "/.cache/go-build/") ||
	       strstr(path, "/autom4te.cache/") ||
	       strstr(path, "/CMakeFiles/Progress/");
}

static uint32_t file_named(struct observer *observer, const char *path)
{
	uint32_t fresh = (uint32_t)observer->found.files.count;
	uint32_t id =
		map_get_or_put(&observer->by_path, (uintptr_t)path, fresh);

	if (id == fresh)
		VECTOR_PUSH(&observer->found.files,
		            (struct observed_file){ .path = path,
		                                    .old_modified_ns = UNKNOWN,
		                                    .writer = NONE,
		                                    .writing_process = NONE,
		                                    .next_output = NONE });
	return id;
}

/* NONE for a build tool's own process. */
static uint32_t step_of(const struct observer *observer, uint32_t process)
{
	uint32_t node = observer->graph->node_of[process];
	const struct process *user = run_process(observer->run, process);

	return observer->graph->nodes.items[node].kind == NODE_STEP &&
	                       (user->forked || !scheduler_of(user))
	               ? node
	               : NONE;
}

static void replay_change(struct observer *observer,
                          const struct file_access *use)
{
	uint32_t id = file_named(observer, use->path);
	struct observed_file *file = &observer->found.files.items[id];
	uint32_t step = step_of(observer, use->process);

	if (use->event == ACCESS_WRITE) {
		file->cached = is_cached(use->path);
		file->shared |= file->cached ||
		                (file->written && file->writer != step &&
		                 !file->removed);
		file->written = true;
		file->removed = false;
		file->writer = step;
		file->writing_process = use->process;
		file->new_hash = 0;
	} else if (use->event == ACCESS_AFTER) {
		file->new_hash = use->hash;
		file->empty = use->empty;
	} else {
		file->removed |= use->event == ACCESS_REMOVE;
		if (!file->written && !known(file->old_modified_ns)) {
			file->old_modified_ns = use->modified_ns;
			file->old_hash = use->hash;
		}
	}
}

static void replay_changes(struct observer *observer)
{
	const struct file_access *uses = observer->run->file_accesses.items;
	VECTOR(struct keyed) changes = { 0 };

	FOR_EACH (use, &observer->run->file_accesses) {
		if (use->event != ACCESS_READ)
			VECTOR_PUSH(&changes,
			            (struct keyed){ use->order,
			                            (uint32_t)(use - uses) });
	}
	sort_by_key(changes.items, changes.count);
	FOR_EACH (change, &changes)
		replay_change(observer, &uses[change->index]);
	VECTOR_RELEASE(&changes);

	for (uint32_t id = (uint32_t)observer->found.files.count; id-- > 0;) {
		struct observed_file *file = &observer->found.files.items[id];

		if (file->writer == NONE || file->removed || file->shared)
			continue;
		file->next_output =
			observer->found.steps[file->writer].first_output;
		observer->found.steps[file->writer].first_output = id;
	}
}

static int compare_reads(const void *left, const void *right)
{
	const struct observed_read *a = left, *b = right;

	return a->file != b->file   ? COMPARE(a->file, b->file)
	       : a->step != b->step ? COMPARE(a->step, b->step)
	                            : COMPARE(b->modified_ns, a->modified_ns);
}

static void add_read(struct observer *observer, const struct file_access *use)
{
	uint32_t step = step_of(observer, use->process);

	if (step != NONE)
		VECTOR_PUSH(&observer->found.reads,
		            (struct observed_read){
				    file_named(observer, use->path), step, NONE,
				    use->modified_ns, use->alias });
}

static void index_reads(struct observed *found)
{
	struct observed_read *reads = found->reads.items;
	uint32_t kept = 0;

	VECTOR_SORT(&found->reads, compare_reads);
	FOR_EACH (read, &found->reads) {
		struct id_range *range = &found->files.items[read->file].reads;

		if (range->end == 0)
			range->first = kept;
		else if (reads[kept - 1].step == read->step)
			continue;
		read->next_of_step = found->steps[read->step].first_read;
		found->steps[read->step].first_read = kept;
		reads[kept++] = *read;
		range->end = kept;
	}
	found->reads.count = kept;
}

static void describe_steps(struct observer *observer)
{
	const struct run *run = observer->run;

	for (size_t id = 0; id < observer->graph->nodes.count; id++)
		observer->found.steps[id] =
			(struct observed_step){ .first_read = NONE,
			                        .first_output = NONE };

	FOR_EACH (process, &run->processes) {
		uint32_t id = process_id(run, process);
		struct observed_step *step =
			&observer->found.steps[observer->graph->node_of[id]];

		step->cpu_ns = measure_add(step->cpu_ns, process->cpu_ns);
		step->blind |= process->opaque || !process->notes_files ||
		               process->signal || process->unfinished;
		step->compiles |= process->role == ROLE_COMPILE ||
		                  process->role == ROLE_PREPROCESS;
		step->runs_tools |= is_toolchain_role(process->role) ||
		                    process->role == ROLE_CACHE;
		/* A static program cannot tell us that it read itself. */
		if (process->opaque && process->exe)
			add_read(observer,
			         &(struct file_access){ process->exe,
			                                .process = id });
	}
}

struct observed observed_of(const struct run *run,
                            const struct step_graph *graph)
{
	struct observer observer = { .run = run, .graph = graph };
	bool recorded = false;

	FOR_EACH (process, &run->processes)
		recorded |= process->notes_files;
	if (!recorded || graph->nodes.count == 0)
		return observer.found;

	observer.found.steps =
		ALLOCATE(struct observed_step, graph->nodes.count);
	describe_steps(&observer);
	replay_changes(&observer);
	FOR_EACH (use, &run->file_accesses) {
		if (use->event == ACCESS_READ)
			add_read(&observer, use);
	}
	index_reads(&observer.found);
	map_release(&observer.by_path);
	return observer.found;
}

void observed_release(struct observed *observed)
{
	VECTOR_RELEASE(&observed->files);
	VECTOR_RELEASE(&observed->reads);
	free(observed->steps);
}

uint32_t read_source(const struct observed *observed,
                     const struct observed_read *read)
{
	const struct observed_file *file = &observed->files.items[read->file];

	return file->shared || file->writer == read->step ||
	                       read->modified_ns == file->old_modified_ns
	               ? NONE
	               : file->writer;
}
