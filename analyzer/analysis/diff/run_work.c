#include "analysis/diff/run_work.h"

static void widen(struct count_range *range, size_t count, bool first)
{
	range->least = first ? count : MIN(range->least, count);
	range->most = MAX(range->most, count);
}

/* The sampler misses some short processes, and other ones in each run. */
static bool is_always_seen(const struct run *run, const struct process *process)
{
	const struct process *parent = run_process(run, process->parent);

	return !parent || !parent->opaque;
}

void run_work_add(struct run_work *work, const struct run *run)
{
	size_t programs = 0, tools = 0;

	if (!run->traced || run->exit_code > 0 || run->signal ||
	    run->unfinished)
		return;
	FOR_EACH (process, &run->processes) {
		if (process->forked || !is_always_seen(run, process))
			continue;
		programs++;
		tools += is_toolchain_role(process->role);
	}
	widen(&work->programs, programs, work->runs == 0);
	widen(&work->tools, tools, work->runs == 0);
	work->runs++;
}

static int refuse(struct count_range range, const char *what,
                  const char *source, struct error *err)
{
	return fail(
		err,
		"--fail-above cannot judge %s: its runs did different work, "
		"from %zu to %zu %s; reset the build before each run, as "
		"with --prepare 'make clean'",
		source, range.least, range.most, what);
}

/* Other programs get more leeway, since scripts poll and retry. */
int run_work_check(const struct run_work *work, const char *source,
                   struct error *err)
{
	struct count_range tools = work->tools, programs = work->programs;

	if (10 * tools.least < 9 * tools.most)
		return refuse(tools, "compilers and linkers", source, err);
	if (programs.most > 0 && 2 * programs.least <= programs.most)
		return refuse(programs, "programs", source, err);
	return 0;
}
