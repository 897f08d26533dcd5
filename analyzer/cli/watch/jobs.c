#include "cli/watch/jobs.h"

#include "analysis/graph/step_name.h"
#include "analysis/graph/step_passes.h"
#include "base/clock.h"
#include "base/text.h"
#include "model/classify/classify.h"
#include "model/classify/process_name.h"
#include "model/walk.h"
#include "trace/reader.h"

#include <unistd.h>

/* What /proc says of a process, beyond what the model holds. */
struct live_process {
	pid_t pid;
	struct proc_stat stat;
	int64_t memory_bytes;
};

struct live_tree {
	struct proc *proc;
	const struct trace_tail *tail;
	struct run *run; /* its times are since boot */
	int64_t now_ns;
	VECTOR(struct live_process) live; /* by process */
	uint64_t launcher_layout;
};

static const char *read_link(struct live_tree *tree, pid_t pid,
                             const char *name)
{
	return proc_read_link(tree->proc, pid, name)
	               ? pool_intern(&tree->run->strings, tree->proc->text.data)
	               : NULL;
}

static const char *const *read_argv(struct live_tree *tree, pid_t pid)
{
	VECTOR(const char *) words = { 0 };

	proc_read(tree->proc, pid, "cmdline");

	struct bytes rest = { tree->proc->text.data, tree->proc->text.size };
	while (rest.size > 0)
		VECTOR_PUSH(&words, take_string(&tree->run->strings, &rest));

	const char *const *argv =
		run_strings(tree->run, words.items, words.count);
	VECTOR_RELEASE(&words);
	return argv;
}

/* The kernel names a process after the file given to exec, even a script. */
static const char *find_invoked(struct live_tree *tree, pid_t pid,
                                const char *const *argv)
{
	struct buffer *name = &tree->proc->text;

	if (!proc_read(tree->proc, pid, "comm") || name->size < 2)
		return NULL;
	buffer_truncate(name, name->size - 1);
	while (*argv && !text_starts(path_name(*argv), name->data))
		argv++;
	return *argv;
}

/* The sampler counts shared pages once, so we prefer its value. */
static int64_t memory_of(struct live_tree *tree,
                         const struct live_process *live)
{
	uint32_t kib = map_get(&tree->tail->memory_kib, (uint64_t)live->pid);
	struct proc_entry entry = { .pid = live->pid };

	if (live->stat.ended)
		return 0;
	if (kib != NONE && tree->tail->shares_our_pids)
		return (int64_t)kib * 1024;
	if (live->stat.forked)
		return 0;
	return known_or(proc_memory_now(tree->proc, &entry).anonymous_bytes, 0);
}

static void add_process(struct live_tree *tree, struct live_process live,
                        uint32_t parent)
{
	struct process process = blank_process;

	process.parent = parent;
	process.pid = live.pid;
	process.start_ns = live.stat.born_ns;
	process.end_ns = MAX(tree->now_ns, process.start_ns);
	process.cpu_ns = known_or(proc_cpu_ns(live.pid), 0);
	process.unfinished = true;
	process.forked = live.stat.forked && parent != NONE;
	process.exe = read_link(tree, live.pid, "exe");
	process.cwd = read_link(tree, live.pid, "cwd");
	process.argv = process.args = read_argv(tree, live.pid);
	process.invoked = find_invoked(tree, live.pid, process.argv);
	live.memory_bytes = memory_of(tree, &live);
	VECTOR_PUSH(&tree->run->processes, process);
	VECTOR_PUSH(&tree->live, live);
}

static int compare_births(const void *left, const void *right)
{
	const struct live_process *a = left, *b = right;

	return COMPARE(a->stat.born_ns, b->stat.born_ns)
	               ?: COMPARE(a->pid, b->pid);
}

/* A fork of the launcher is its group listener, and no part of the build. */
static bool is_ours(const struct live_tree *tree,
                    const struct live_process *live)
{
	return live->pid == getpid() ||
	       (live->stat.forked &&
	        live->stat.layout == tree->launcher_layout);
}

static void add_children(struct live_tree *tree, struct live_process parent,
                         uint32_t parent_id)
{
	VECTOR(struct live_process) children = { 0 };
	struct pids pids = { 0 };

	proc_children(tree->proc, &(struct proc_entry){ .pid = parent.pid },
	              parent.stat.threads, &pids);
	FOR_EACH (pid, &pids.list) {
		struct live_process child = { .pid = *pid };
		struct proc_entry entry = { .pid = *pid };

		if (proc_stat(tree->proc, &entry, &child.stat) &&
		    !is_ours(tree, &child))
			VECTOR_PUSH(&children, child);
	}
	VECTOR_SORT(&children, compare_births);
	FOR_EACH (child, &children)
		add_process(tree, *child, parent_id);
	VECTOR_RELEASE(&children);
	VECTOR_RELEASE(&pids.list);
}

static int64_t cpu_with_reaped(const struct live_tree *tree, uint32_t id)
{
	return tree->run->processes.items[id].cpu_ns +
	       tree->live.items[id].stat.children_cpu_ns;
}

static struct running_job measure_job(const struct live_tree *tree,
                                      const struct process *head)
{
	struct running_job job = { .pid = head->pid,
		                   .age_ns = process_wall_ns(head) };
	const struct process *busiest = head;

	for (const struct process *process = head; process;
	     process = walk_below(tree->run, head, process)) {
		uint32_t id = process_id(tree->run, process);
		const struct live_process *live = &tree->live.items[id];

		job.cpu_ns += cpu_with_reaped(tree, id);
		job.memory_bytes += live->memory_bytes;
		job.stopped |= live->stat.stopped;
		/* A process that has a child is usually waiting for it. */
		if (process->first_child == NONE && !live->stat.ended &&
		    (busiest == head || process->cpu_ns > busiest->cpu_ns))
			busiest = process;
	}
	job.tool = busiest->tool;
	return job;
}

/*
 * We see only a script's current child, so the script would pass for a wrapper
 * of it. Returns the script below any `sh -c`, or NULL.
 */
static const struct process *script_of(const struct run *run,
                                       const struct process *shell)
{
	for (; shell && shell->role == ROLE_SHELL;
	     shell = run_process(run, shell->first_child)) {
		if (shell->argv[0] && shell->argv[1] && *shell->argv[1] != '-')
			return shell;
	}
	return NULL;
}

static const char *job_name(const struct run *run, const struct node *step,
                            struct file_refs *scratch)
{
	const struct process *script =
		script_of(run, run_process(run, step->process));

	if (!script)
		return step_name_of(run, step, scratch).text;
	file_refs_clear(scratch);
	add_process_command(&scratch->product, script);
	return buffer_text(&scratch->product);
}

static void list_jobs(struct running_jobs *jobs, const struct live_tree *tree)
{
	struct step_graph graph = { 0 };
	struct file_refs scratch = { 0 };

	run_link_processes(tree->run);
	classify_run(tree->run, NULL);
	find_steps(&graph, tree->run);
	FOR_EACH (node, &graph.nodes) {
		if (node->kind != NODE_STEP)
			continue;

		/* A process that is exiting has no arguments any more. */
		const struct process *head =
			run_process(tree->run, node->process);
		if (!head->argv[0])
			continue;

		struct running_job job = measure_job(tree, head);
		job.tool = pool_intern(&jobs->strings, job.tool);
		job.name = pool_intern(&jobs->strings,
		                       job_name(tree->run, node, &scratch));
		VECTOR_PUSH(&jobs->list, job);
	}
	file_refs_release(&scratch);
	step_graph_release(&graph);
}

/* A child that is reaped while we look can be missed, so CPU time may fall. */
static double rate(int64_t cpu_ns, int64_t wall_ns)
{
	return wall_ns > 0 ? (double)MAX(cpu_ns, 0) / (double)wall_ns : 0;
}

static void measure_rates(struct running_jobs *jobs,
                          const struct running_jobs *before)
{
	int64_t wall_ns = jobs->time_ns - before->time_ns;
	struct map by_pid = { 0 };

	for (uint32_t i = 0; i < before->list.count; i++)
		map_put(&by_pid, (uint64_t)before->list.items[i].pid, i);
	FOR_EACH (job, &jobs->list) {
		uint32_t i = map_get(&by_pid, (uint64_t)job->pid);

		/* A birth is rounded down to a tick, so this is never too high.
		 */
		if (i == NONE)
			job->cores = rate(job->cpu_ns, job->age_ns);
		else
			job->cores =
				rate(job->cpu_ns - before->list.items[i].cpu_ns,
			             wall_ns);
	}
	jobs->cores = rate(jobs->cpu_ns - before->cpu_ns, wall_ns);
	map_release(&by_pid);
}

void running_jobs_update(struct running_jobs *jobs, struct proc *proc,
                         pid_t launcher, const struct trace_tail *tail)
{
	struct running_jobs now = { .time_ns = clock_now() };
	struct live_tree tree = { .proc = proc,
		                  .tail = tail,
		                  .run = run_new("/proc"),
		                  .now_ns = clock_read(CLOCK_BOOTTIME) };
	struct live_process top = { .pid = launcher };

	tree.run->traced = tree.run->launched = true;
	tree.run->cwd = pool_intern(&tree.run->strings, tail->heading->cwd);
	if (proc_stat(proc, &(struct proc_entry){ .pid = launcher },
	              &top.stat)) {
		tree.launcher_layout = top.stat.layout;
		now.cpu_ns = top.stat.children_cpu_ns;
		add_children(&tree, top, NONE);
	}
	for (uint32_t id = 0; id < tree.live.count; id++) {
		now.cpu_ns += cpu_with_reaped(&tree, id);
		now.memory_bytes += tree.live.items[id].memory_bytes;
		add_children(&tree, tree.live.items[id], id);
	}
	if (tree.live.count > 0)
		list_jobs(&now, &tree);
	measure_rates(&now, jobs);
	running_jobs_release(jobs);
	*jobs = now;
	VECTOR_RELEASE(&tree.live);
	run_free(tree.run);
}

void running_jobs_release(struct running_jobs *jobs)
{
	VECTOR_RELEASE(&jobs->list);
	pool_release(&jobs->strings);
}
