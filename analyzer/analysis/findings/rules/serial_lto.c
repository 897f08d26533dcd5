/* Link-time optimisation ran on one core, and could have used them all. */

#include "analysis/findings/build_system.h"
#include "analysis/findings/saving.h"
#include "base/heap.h"
#include "base/text.h"
#include "model/walk.h"

/* The work of one compiler that could have run in parallel. */
struct serial_work {
	struct cuts cuts;
	int64_t total_ns;
	int64_t count;      /* of links or crates */
	int64_t partitions; /* gcc's, in all of them */
	uint32_t longest;   /* the linker or rustc that had most */
	int64_t longest_ns;
};

static void add_work(struct serial_work *work, uint32_t process,
                     int64_t serial_ns, int64_t parallel_ns)
{
	add_cut(&work->cuts,
	        (struct cut){ process, serial_ns - parallel_ns, 0 });
	work->total_ns = measure_add(work->total_ns, serial_ns);
	if (work->count++ == 0 || serial_ns > work->longest_ns) {
		work->longest = process;
		work->longest_ns = serial_ns;
	}
}

static bool has_argument(const struct process *process, const char *argument)
{
	for (const char *const *word = process->args; *word; word++) {
		if (text_equal(*word, argument))
			return true;
	}
	return false;
}

/* Alone, lto-wrapper runs a driver for each. In parallel, make does. */
static bool is_serial_partition(const struct run *run,
                                const struct process *driver)
{
	const struct process *parent = run_process(run, driver->parent);

	return parent && text_equal(parent->tool, "lto-wrapper") &&
	       has_argument(driver, "-fltrans");
}

/* With -flto=auto, each partition goes to the first core that is free. */
static void add_partitions(struct serial_work *work, const struct run *run,
                           const struct link *link)
{
	const struct process *top = run_process(run, link->process);
	struct heap ends = { 0 };
	int64_t count = 0, serial_ns = 0, parallel_ns = 0;

	for (const struct process *at = top; at;
	     at = walk_below(run, top, at)) {
		if (!is_serial_partition(run, at))
			continue;

		int64_t wall_ns = process_wall_ns(at);
		bool full = (double)ends.count + 1 > run_usable_cores(run);
		int64_t end_ns =
			measure_add(full ? heap_pop(&ends).key : 0, wall_ns);

		heap_push(&ends, end_ns, 0);
		parallel_ns = MAX(parallel_ns, end_ns);
		serial_ns = measure_add(serial_ns, wall_ns);
		count++;
	}
	VECTOR_RELEASE(&ends);
	if (count > 1) {
		work->partitions += count;
		add_work(work, link->linker, serial_ns, parallel_ns);
	}
}

/* We cannot see how a process's work would divide, so we assume the best. */
static void add_if_one_thread(struct serial_work *work,
                              const struct analysis *analysis, uint32_t process)
{
	int64_t self_ns = analysis->times.of[process].self_ns;
	int64_t cpu_ns = run_process(analysis->run, process)->cpu_ns;

	if (known(cpu_ns) && cpu_ns / 3 < self_ns / 2 &&
	    !was_held_up(analysis, process))
		add_work(work, process, self_ns,
		         (int64_t)((double)self_ns /
		                   run_usable_cores(analysis->run)));
}

static bool is_full_lto(const struct run *run, const struct link *link)
{
	const struct process *linker = run_process(run, link->linker);

	return (link->lto_in_linker || !known(link->lto_ns)) &&
	       !find_argument(linker, "-plugin-opt=thinlto") &&
	       !find_argument(linker, "--plugin-opt=thinlto");
}

/* rustc takes both `-C lto` and `-Clto`. */
static bool has_codegen_option(const struct process *rustc, const char *option)
{
	for (const char *const *word = rustc->args; *word; word++) {
		const char *value = text_after(*word, "-C");

		if (value && text_equal(*value ? value : word[1], option))
			return true;
	}
	return false;
}

static bool has_fat_lto(const struct process *rustc)
{
	return has_codegen_option(rustc, "lto") ||
	       has_codegen_option(rustc, "lto=fat");
}

static bool has_one_unit(const struct process *rustc)
{
	return has_codegen_option(rustc, "codegen-units=1");
}

/* A finding whose stake is the simulated saving. Sets "lua and 2 more". */
static struct finding price(struct finder *finder,
                            const struct analysis *analysis,
                            struct serial_work *work, const char **names)
{
	struct finding finding = new_finding(
		finder, saving_of_cuts(finder, analysis, &work->cuts));
	const struct process *process =
		run_process(analysis->run, work->longest);
	uint32_t link = analysis->links.of[work->longest];

	finding.process = work->longest;
	finding.subject =
		link != NONE
			? quote_link(finder, &analysis->links.list.items[link])
			: quote_name(finder, process->unit ?: process->tool,
	                             work->longest);
	*names = and_more(finder, finding.subject, work->count - 1);
	return finding;
}

static const char *fix_for_gcc(struct finder *finder,
                               const struct analysis *analysis, uint32_t linker)
{
	const struct run *run = analysis->run;
	const char *variable = variable_with_flag(run, linker, "-flto");

	for (const struct process *at = run_process(run, linker); at;
	     at = run_process(run, at->parent)) {
		if (at->role == ROLE_DRIVER && has_argument(at, "-flto=auto"))
			return "Put `make` on the PATH. gcc needs it to run "
			       "-flto=auto in parallel.";
	}
	if (variable)
		return SENTENCE(finder, "Change -flto to -flto=auto in %s.",
		                variable);
	return SENTENCE(finder, "Add -flto=auto to %s.",
	                link_flags_place(analysis, linker));
}

static void report_gcc(struct finder *finder, const struct analysis *analysis,
                       struct serial_work *work)
{
	const char *names;
	struct finding finding = price(finder, analysis, work, &names);

	finding.saving_ns = finding.stake_ns;
	finding.evidence =
		SENTENCE(finder,
	                 "gcc compiled the %s LTO partitions of %s one at a "
	                 "time, in %s.",
	                 human_count(work->partitions).text, names,
	                 time_of_steps(finder, work->total_ns, work->count));
	finding.fix = fix_for_gcc(finder, analysis, work->longest);
	add_finding(finder, finding);
}

static void report_llvm(struct finder *finder, const struct analysis *analysis,
                        struct serial_work *work)
{
	const char *names;
	struct finding finding = price(finder, analysis, work, &names);

	finding.max_saving_ns = finding.stake_ns;
	finding.evidence = SENTENCE(
		finder, "Linking %s with full LTO used one core, and took %s.",
		names, time_of_steps(finder, work->total_ns, work->count));
	finding.fix = SENTENCE(
		finder, "Change -flto to -flto=thin in %s.",
		variable_with_flag(analysis->run, work->longest, "-flto")
			?: "both the compile and the link flags");
	add_finding(finder, finding);
}

static void report_rustc(struct finder *finder, const struct analysis *analysis,
                         struct serial_work *work)
{
	static const struct {
		const char *cause, *settings, *options;
	} cases[] = {
		{ "one codegen unit", "`codegen-units = 16`",
		  "-C codegen-units=16" },
		{ "fat LTO", "`lto = \"thin\"`", "-C lto=thin" },
		{ "fat LTO and one codegen unit",
		  "`lto = \"thin\"` and `codegen-units = 16`",
		  "-C lto=thin -C codegen-units=16" },
	};
	const struct process *rustc = run_process(analysis->run, work->longest);
	size_t which = has_fat_lto(rustc) ? 1 + (size_t)has_one_unit(rustc) : 0;
	const char *names;
	struct finding finding = price(finder, analysis, work, &names);

	finding.max_saving_ns = finding.stake_ns;
	finding.evidence = SENTENCE(
		finder, "With %s, rustc compiled %s on one core, in %s.",
		cases[which].cause, names,
		time_of_steps(finder, work->total_ns, work->count));
	finding.fix = SENTENCE(
		finder, "%s The program may get a little slower.",
		language_around(analysis, work->longest) == LANGUAGE_CARGO
			? SENTENCE(finder, "Set %s in Cargo.toml's profile.",
	                           cases[which].settings)
			: SENTENCE(finder, "Use %s.", cases[which].options));
	add_finding(finder, finding);
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct run *run = analysis->run;
	struct serial_work gcc = { 0 }, llvm = { 0 }, rustc = { 0 };

	if (!could_use_more_cores(analysis))
		return;
	FOR_EACH (link, &analysis->links.list) {
		if (is_full_lto(run, link))
			add_if_one_thread(&llvm, analysis, link->linker);
		else if (link->lto_ns > 0 &&
		         !was_held_up(analysis, link->process))
			add_partitions(&gcc, run, link);
	}
	FOR_EACH (process, &run->processes) {
		if (process->role == ROLE_COMPILE && !process->forked &&
		    text_equal(process->tool, "rustc") &&
		    (has_fat_lto(process) || has_one_unit(process)))
			add_if_one_thread(&rustc, analysis,
			                  process_id(run, process));
	}
	if (gcc.count > 0)
		report_gcc(finder, analysis, &gcc);
	if (llvm.count > 0)
		report_llvm(finder, analysis, &llvm);
	if (rustc.count > 0)
		report_rustc(finder, analysis, &rustc);
}

const struct rule rule_serial_lto = {
	.kind = "serial-lto",
	.find = find,
	.safe_to_share = true,
};
