#include "output/html/page.h"

#include "base/memory.h"
#include "output/export/lanes.h"
#include "output/export/thread_labels.h"

#include <assert.h>
#include <string.h>

/* The bits of a process's flags, as in viewer/data.js. */
enum {
	FLAG_FORKED = 1,
	FLAG_IN_PLACE = 2,
	FLAG_OPAQUE = 4,
	FLAG_UNFINISHED = 8,
	FLAG_RSS_IS_BOUND = 16,
	FLAG_TRUNCATED = 32,
	FLAG_APPROXIMATE = 64,
	FLAG_PARENT_UNLISTED = 128,
	FLAG_KILLED = 256,
};

/* A step, or the processes of a build tool that launches steps. */
struct page_job {
	int64_t start_ns;
	int64_t end_ns;
	const char *host;
	uint32_t node;
	bool launches;
};

struct page_jobs {
	VECTOR(struct page_job) list; /* by host, kind and start */
	uint32_t *of_node;            /* or NONE */
};

static bool is_listed(const struct html_page *page,
                      const struct process *process)
{
	uint32_t id = process_id(page->run, process);

	return export_lists(page->job, process_wall_ns(process)) ||
	       id == page->analysis->kills.first ||
	       failures_include(&page->analysis->failures, id);
}

static int compare_jobs(const void *left, const void *right)
{
	const struct page_job *a = left, *b = right;

	if (a->host != b->host)
		return strcmp(a->host ? a->host : "", b->host ? b->host : "");
	if (a->launches != b->launches)
		return COMPARE(a->launches, b->launches);
	if (a->start_ns != b->start_ns)
		return COMPARE(a->start_ns, b->start_ns);
	return COMPARE(a->node, b->node);
}

static void join_job(struct page_jobs *jobs, const struct html_page *page,
                     uint32_t id)
{
	const struct step_graph *graph = &page->analysis->graph;
	const struct process *process = run_process(page->run, id);
	uint32_t node = graph->node_of[id];

	if (jobs->of_node[node] == NONE) {
		jobs->of_node[node] = (uint32_t)jobs->list.count;
		VECTOR_PUSH(&jobs->list,
		            (struct page_job){
				    .start_ns = process->start_ns,
				    .end_ns = process->end_ns,
				    .host = host_of(page->run, id),
				    .node = node,
				    .launches = graph->nodes.items[node].kind !=
		                                NODE_STEP,
			    });
	}

	struct page_job *job = &jobs->list.items[jobs->of_node[node]];
	job->start_ns = MIN(job->start_ns, process->start_ns);
	job->end_ns = MAX(job->end_ns, process->end_ns);
}

static struct page_jobs find_jobs(const struct html_page *page)
{
	size_t nodes = page->analysis->graph.nodes.count;
	struct page_jobs jobs = { .of_node = ALLOCATE(uint32_t, nodes) };

	for (size_t node = 0; node < nodes; node++)
		jobs.of_node[node] = NONE;
	FOR_EACH (process, &page->run->processes) {
		if (is_listed(page, process))
			join_job(&jobs, page, process_id(page->run, process));
	}
	VECTOR_SORT(&jobs.list, compare_jobs);
	FOR_EACH (job, &jobs.list)
		jobs.of_node[job->node] = (uint32_t)(job - jobs.list.items);
	return jobs;
}

static void write_job(struct html_page *page, const struct page_job *job,
                      uint32_t lane)
{
	struct json_writer *json = &page->json;

	json_begin_array(json, NULL);
	page_text(page, NULL, page->analysis->step_names[job->node]);
	page_text(page, NULL, job->host);
	json_integer(json, NULL, job->launches);
	json_id(json, NULL, lane);
	json_integer(json, NULL, job->start_ns);
	json_integer(json, NULL, job->end_ns - job->start_ns);
	json_end_array(json);
}

static void write_jobs(struct html_page *page, const struct page_jobs *jobs)
{
	struct json_writer *json = &page->json;
	struct lanes lanes = { 0 };

	json_begin_array(json, "jobs");
	FOR_EACH (job, &jobs->list) {
		if (job > jobs->list.items &&
		    (job->host != job[-1].host ||
		     job->launches != job[-1].launches)) {
			lanes_release(&lanes);
			lanes = (struct lanes){ 0 };
		}
		write_job(page, job,
		          lanes_take(&lanes, job->start_ns, job->end_ns));
	}
	json_end_array(json);
	lanes_release(&lanes);
}

static void write_path(struct html_page *page, const struct page_jobs *jobs)
{
	const struct critical_path *path = &page->analysis->path;
	struct json_writer *json = &page->json;

	json_integer(json, "pathWall",
	             path->steps.count ? path->wall_ns : UNKNOWN);
	json_boolean(json, "pathExact", graph_is_exact(&page->analysis->graph));
	json_begin_array(json, "path");
	FOR_EACH (step, &path->steps) {
		json_begin_array(json, NULL);
		json_id(json, NULL, jobs->of_node[step->node]);
		page_text(page, NULL, step->unit);
		page_text(page, NULL, role_name(step->role));
		json_integer(json, NULL, step->start_ns);
		json_integer(json, NULL, step->wall_ns);
		json_integer(json, NULL, step->queued_ns);
		json_end_array(json);
	}
	json_end_array(json);
}

static int flags_of(const struct process *process, uint32_t listed_parent)
{
	return (process->forked ? FLAG_FORKED : 0) |
	       (process->in_place ? FLAG_IN_PLACE : 0) |
	       (process->opaque ? FLAG_OPAQUE : 0) |
	       (process->unfinished ? FLAG_UNFINISHED : 0) |
	       (process->rss_is_bound ? FLAG_RSS_IS_BOUND : 0) |
	       (process->truncated ? FLAG_TRUNCATED : 0) |
	       (process->approximate ? FLAG_APPROXIMATE : 0) |
	       (process->parent != listed_parent ? FLAG_PARENT_UNLISTED : 0) |
	       (process->signal ? FLAG_KILLED : 0);
}

static void write_texts(struct html_page *page, const char *const *texts)
{
	json_begin_array(&page->json, NULL);
	for (; texts && *texts; texts++)
		page_text(page, NULL, *texts);
	json_end_array(&page->json);
}

/*
 * A browser opens the page in a time that follows its size. So the start is
 * written from the job's start, and the self time as the rest of the wall time,
 * since both are then often 0.
 */
static void write_process(struct html_page *page, const struct process *process,
                          uint32_t parent, const struct page_jobs *jobs)
{
	struct json_writer *json = &page->json;
	uint32_t id = process_id(page->run, process);
	uint32_t job = jobs->of_node[page->analysis->graph.node_of[id]];
	int64_t wall_ns = process_wall_ns(process);

	assert(jobs->list.items); /* a listed process has a job */
	json_begin_array(json, NULL);
	json_id(json, NULL, id);
	json_id(json, NULL, parent);
	json_id(json, NULL, job);
	page_text(page, NULL, process->tool);
	page_text(page, NULL, role_name(process->role));
	page_text(page, NULL, process->unit);
	page_text(page, NULL, process->cwd);
	page_words(page, NULL, process->argv);
	write_texts(page, process->extra ? process->extra->spawn_stack : NULL);
	json_integer(json, NULL,
	             process->start_ns - jobs->list.items[job].start_ns);
	json_integer(json, NULL, wall_ns);
	json_integer(json, NULL,
	             wall_ns - page->analysis->times.of[id].self_ns);
	json_integer(json, NULL, process->cpu_ns);
	json_integer(json, NULL, process->cpu_wait_ns);
	json_integer(json, NULL, process->max_rss_bytes);
	json_integer(json, NULL, process->parent_rss_bytes);
	json_integer(json, NULL, process->pid);
	page_ending(page, NULL, process->exit_code, process->signal);
	json_integer(json, NULL, flags_of(process, parent));
	json_end_array(json);
}

static void write_processes(struct html_page *page,
                            const struct page_jobs *jobs)
{
	const struct run *run = page->run;
	uint32_t *parents = export_parents(page->job);

	json_begin_array(&page->json, "processes");
	FOR_EACH (process, &run->processes) {
		uint32_t id = process_id(run, process);

		if (is_listed(page, process))
			write_process(page, process, parents[id], jobs);
	}
	json_end_array(&page->json);
	free(parents);
}

static void write_phase(struct html_page *page, const struct phase *phase,
                        const char *thread)
{
	struct json_writer *json = &page->json;

	json_begin_array(json, NULL);
	json_id(json, NULL, phase->process);
	page_text(page, NULL, thread);
	page_text(page, NULL, phase->name);
	write_texts(page, phase->args);
	json_integer(json, NULL, phase->start_ns);
	json_integer(json, NULL, phase->wall_ns);
	json_integer(json, NULL, phase->self_ns);
	json_integer(json, NULL, phase->gc_ns);
	json_integer(json, NULL, phase->detail->cpu_ns);
	json_integer(json, NULL, phase->detail->allocated_bytes);
	json_integer(json, NULL, phase->detail->rss_start_bytes);
	json_integer(json, NULL, phase->detail->rss_end_bytes);
	if (phase->unit)
		page_text(page, NULL, phase->unit);
	json_end_array(json);
}

static bool is_drawn(const struct html_page *page, int64_t start_ns,
                     int64_t wall_ns)
{
	return known(start_ns) && known(wall_ns) &&
	       export_lists(page->job, wall_ns);
}

static void write_phases(struct html_page *page)
{
	struct thread_labels threads = thread_labels_of(page->run);

	json_begin_array(&page->json, "phases");
	FOR_EACH (phase, &page->run->phases) {
		if (is_drawn(page, phase->start_ns, phase->wall_ns) &&
		    phase->wall_ns >= page->shortest_phase_ns)
			write_phase(page, phase,
			            thread_label(&threads, phase->thread));
	}
	json_end_array(&page->json);
	thread_labels_release(&threads);
}

static void write_pauses(struct html_page *page)
{
	struct json_writer *json = &page->json;

	json_begin_array(json, "pauses");
	FOR_EACH (pause, &page->run->gc_pauses) {
		if (!is_drawn(page, pause->start_ns, pause->wall_ns))
			continue;
		json_begin_array(json, NULL);
		json_id(json, NULL, pause->process);
		page_text(page, NULL, pause->name);
		page_text(page, NULL, pause->cause);
		json_integer(json, NULL, pause->start_ns);
		json_integer(json, NULL, pause->wall_ns);
		json_end_array(json);
	}
	json_end_array(json);
}

void page_write_timeline(struct html_page *page)
{
	struct page_jobs jobs = find_jobs(page);

	write_jobs(page, &jobs);
	write_path(page, &jobs);
	page_write_edges(page, jobs.of_node, (uint32_t)jobs.list.count);
	page_write_rebuilds(page, jobs.of_node);
	write_processes(page, &jobs);
	write_phases(page);
	write_pauses(page);
	VECTOR_RELEASE(&jobs.list);
	free(jobs.of_node);
}
