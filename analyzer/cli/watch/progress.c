#include "cli/watch/progress.h"

#include "analysis/graph/step_passes.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/command.h"
#include "model/chain.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A build with a greater share of new steps is not like the previous one. */
#define MAX_NEW_SHARE 0.25
/* Until about this share of the work is done, we trust the previous pace. */
#define SETTLING_SHARE 0.05

static uint64_t hash_words(uint64_t hash, const char *const *words)
{
	for (; *words; words++)
		hash = hash_string(hash, *words);
	return hash;
}

/* Go names a new temporary directory in each build, so prefer the unit. */
static uint64_t step_key(const struct process *head)
{
	uint64_t dir = hash_string(0, head->cwd);

	if (head->unit && is_toolchain_role(head->role))
		return hash_string(hash_string(dir, head->tool), head->unit);
	return hash_words(dir, head->argv);
}

/* A step that has not ended lasts until `now_ns`. */
static struct timed_steps steps_of(const struct run *run, int64_t now_ns)
{
	struct timed_steps steps = { .wall_ns = now_ns };
	struct step_graph graph = { 0 };

	if (run->processes.count > 0)
		find_steps(&graph, run);
	FOR_EACH (node, &graph.nodes) {
		if (node->kind != NODE_STEP)
			continue;

		bool done = true;
		FOR_EACH_LINE (line, &graph, run, node)
			done = done && !chain_tail(run, line)->unfinished;
		VECTOR_PUSH(&steps.list,
		            (struct timed_step){
				    step_key(run_process(run, node->process)),
				    node->start_ns,
				    done ? node_wall_ns(node)
					 : MAX(now_ns - node->start_ns, 0),
				    done });
	}
	step_graph_release(&graph);
	return steps;
}

/* Takes the steps of a good run of the same command in the same directory. */
static bool adopt_records(struct build_progress *progress,
                          const struct run *heading,
                          const struct buffer *records)
{
	struct run *run = run_of_records(records);
	bool suits =
		run && !run->unfinished && run->exit_code == 0 &&
		text_equal(run->cwd, heading->cwd) &&
		hash_words(0, run->command) == hash_words(0, heading->command);

	if (suits)
		progress->previous = steps_of(run, run->wall_ns);
	run_free(run);
	return suits;
}

static bool adopt_file(struct build_progress *progress,
                       const struct trace_tail *current, const char *start,
                       const char *end)
{
	struct buffer path = { 0 };
	struct error ignored;
	struct stat file;
	bool adopted = false;

	buffer_format(&path, "%s%s", start, end);
	if (stat(path.data, &file) == 0 && S_ISREG(file.st_mode)) {
		struct trace_tail tail = {
			.path = path.data,
			.fd = open(path.data, O_RDONLY | O_CLOEXEC),
		};

		adopted = tail_read(&tail, &ignored) == 0 && tail.ended &&
		          adopt_records(progress, current->heading,
		                        &tail.records);
		tail_close(&tail);
	}
	buffer_release(&path);
	return adopted;
}

static void find_previous(struct build_progress *progress,
                          const struct trace_tail *tail,
                          const char *destination)
{
	const char *dir = tail->heading->cwd ?: ".";

	if (adopt_records(progress, tail->heading, &tail->earlier_records) ||
	    adopt_file(progress, tail, destination, ".old") ||
	    text_equal(path_name(destination), DEFAULT_TRACE))
		return;
	if (!adopt_file(progress, tail, dir, "/" DEFAULT_TRACE))
		adopt_file(progress, tail, dir, "/" PREVIOUS_TRACE);
}

/* The sum of the time that steps had run by then. */
static double work_by(const struct timed_steps *steps, int64_t time_ns)
{
	double work = 0;

	FOR_EACH (step, &steps->list)
		work += (double)MAX(
			MIN(time_ns - step->start_ns, step->wall_ns), 0);
	return work;
}

static int64_t time_of_work(const struct timed_steps *steps, double work)
{
	int64_t early_ns = 0, late_ns = steps->wall_ns;

	while (late_ns - early_ns > 10 * MILLISECOND) {
		int64_t middle_ns = (early_ns + late_ns) / 2;

		if (work_by(steps, middle_ns) < work)
			early_ns = middle_ns;
		else
			late_ns = middle_ns;
	}
	return late_ns;
}

/* By step, its wall time in the previous build, or UNKNOWN. The caller frees.
 */
static int64_t *match_steps(const struct timed_steps *steps,
                            const struct timed_steps *previous)
{
	int64_t *before_ns = ALLOCATE(int64_t, steps->list.count);
	uint32_t *next_alike = ALLOCATE(uint32_t, previous->list.count);
	struct map unmatched = { 0 };

	for (uint32_t i = (uint32_t)previous->list.count; i-- > 0;) {
		next_alike[i] =
			map_get(&unmatched, previous->list.items[i].key);
		map_put(&unmatched, previous->list.items[i].key, i);
	}
	for (size_t i = 0; i < steps->list.count; i++) {
		uint64_t key = steps->list.items[i].key;
		uint32_t match = map_get(&unmatched, key);

		before_ns[i] = UNKNOWN;
		if (match == NONE)
			continue;
		before_ns[i] = previous->list.items[match].wall_ns;
		map_put(&unmatched, key, next_alike[match]);
	}
	map_release(&unmatched);
	free(next_alike);
	return before_ns;
}

/* How many times as long the finished steps took as they did before. */
static double pace_of(const struct timed_steps *steps, const int64_t *before_ns,
                      double all_work)
{
	double now = SETTLING_SHARE * all_work + 1, before = now;

	for (size_t i = 0; i < steps->list.count; i++) {
		if (steps->list.items[i].done && known(before_ns[i])) {
			now += (double)steps->list.items[i].wall_ns;
			before += (double)before_ns[i];
		}
	}
	return now / before;
}

/*
 * Finds the moment when the previous build had done as much work, and scales
 * the time that it then had left. So a long last link still counts in full.
 */
static void estimate(struct build_progress *progress,
                     const struct timed_steps *steps)
{
	const struct timed_steps *previous = &progress->previous;
	int64_t *before_ns = match_steps(steps, previous);
	double pace =
		pace_of(steps, before_ns, work_by(previous, previous->wall_ns));
	double work = 0, new_steps = 0;

	for (size_t i = 0; i < steps->list.count; i++) {
		const struct timed_step *step = &steps->list.items[i];
		double before = (double)before_ns[i];

		if (!known(before_ns[i]))
			new_steps += step->done;
		else if (step->done)
			work += before;
		else
			work += MIN(before, (double)step->wall_ns / pace);
	}
	progress->follows_previous =
		previous->list.count > progress->done &&
		new_steps <= MAX_NEW_SHARE * (double)progress->done;

	double left_ns = pace * (double)(previous->wall_ns -
	                                 time_of_work(previous, work));
	progress->left_ns = (int64_t)MIN(left_ns, (double)MEASURE_LIMIT);
	free(before_ns);
}

void build_progress_update(struct build_progress *progress,
                           const struct trace_tail *tail,
                           const char *destination)
{
	if (progress->run != tail->runs) {
		build_progress_release(progress);
		*progress = (struct build_progress){ .run = tail->runs };
		find_previous(progress, tail, destination);
	}
	progress->counted_ns = clock_now();

	struct run *run = run_of_records(&tail->records);
	if (!run)
		return;

	struct timed_steps steps =
		steps_of(run, progress->counted_ns - run->monotonic_ns);
	progress->done = 0;
	FOR_EACH (step, &steps.list)
		progress->done += step->done;
	if (progress->previous.list.count > 0)
		estimate(progress, &steps);
	VECTOR_RELEASE(&steps.list);
	run_free(run);
}

void build_progress_release(struct build_progress *progress)
{
	VECTOR_RELEASE(&progress->previous.list);
}
