#include "analysis/totals/links.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/chain.h"
#include "model/classify/command_line.h"
#include "model/classify/temporary.h"
#include "model/walk.h"

/*
 * Flags for each process. We search twice, and the "target" is the role being
 * searched for: first link, then assemble.
 *
 * A process "leads" to a target if it is the target, or a driver or wrapper
 * that only runs one. In `cc a.o` > `collect2` > `ld`, all three lead, so the
 * link is timed from `cc`. `cc a.c` also compiles, so it does not lead.
 */
enum link_flag {
	/* Found from the leaves up. */
	OTHER_WORK = 1 << 0,       /* it or a descendant does other work */
	HAS_TARGET = 1 << 1,       /* it or a descendant is a target */
	CHILD_HAS_TARGET = 1 << 2, /* in a spawned child, not an exec */
	CHILD_LEADS = 1 << 3,
	SUCCESSOR_LEADS = 1 << 4,
	LEADS = 1 << 5,
	/*
	 * Found from the roots down: the process or an ancestor has this role.
	 */
	IN_TARGET = 1 << 6,
	IN_LTO = 1 << 7,
};

struct wait {
	int64_t start_ns;
	int64_t wall_ns;
};

struct waits {
	VECTOR(struct wait) list;
	int64_t sum_ns;
	bool unsorted;
};

static void add_wait(struct waits *waits, int64_t start_ns, int64_t wall_ns)
{
	waits->unsorted |= waits->list.count > 0 &&
	                   start_ns < VECTOR_LAST(&waits->list)->start_ns;
	waits->sum_ns = measure_add(waits->sum_ns, wall_ns);
	VECTOR_PUSH(&waits->list, (struct wait){ start_ns, wall_ns });
}

static int by_start(const void *left, const void *right)
{
	const struct wait *a = left, *b = right;
	return COMPARE(a->start_ns, b->start_ns);
}

/* Returns the length of the union of the waits, and releases them. */
static int64_t finish_waits(struct waits *waits)
{
	int64_t total_ns = 0, until_ns = INT64_MIN;

	if (waits->unsorted)
		VECTOR_SORT(&waits->list, by_start);
	FOR_EACH (wait, &waits->list) {
		int64_t from_ns = MAX(wait->start_ns, until_ns);

		until_ns = MAX(wait->start_ns + wait->wall_ns, from_ns);
		total_ns += until_ns - from_ns;
	}
	VECTOR_RELEASE(&waits->list);
	return total_ns;
}

static int64_t rest_of_chain_ns(const struct run *run,
                                const struct process *image)
{
	return MAX(chain_tail(run, image)->end_ns - image->start_ns, 0);
}

static bool is_work(enum role role)
{
	return role == ROLE_COMPILE || role == ROLE_PREPROCESS ||
	       role == ROLE_ASSEMBLE || role == ROLE_LINK || role == ROLE_BUILD;
}

static const char *last_argument(const struct process *process)
{
	const char *last = NULL;

	for (size_t i = 1; process->argv[0] && process->argv[i]; i++)
		last = process->argv[i];
	return last;
}

/*
 * Whether an image only serves to exec the next: it spawned nothing, or it
 * passed its last argument on. `sh -c 'generate; exec cc a.o'` is not a
 * wrapper.
 */
static bool is_wrapper(const struct run *run, const struct process *image)
{
	const struct process *first = run_process(run, image->first_child);
	const char *last = last_argument(image);

	if (first->in_place && first->next_sibling == NONE)
		return true;
	for (const char *const *arg = run_process(run, image->successor)->argv;
	     *arg; arg++) {
		if (*arg == last)
			return true;
	}
	return false;
}

static bool leads(const struct run *run, const struct process *process,
                  unsigned flags)
{
	if (flags & OTHER_WORK)
		return false;
	if (process->role == ROLE_DRIVER)
		return flags & (CHILD_LEADS | SUCCESSOR_LEADS);
	/* A wrapper that execs a driver is part of the same link. */
	return (flags & SUCCESSOR_LEADS) && !(flags & CHILD_HAS_TARGET) &&
	       is_wrapper(run, process);
}

/* The flags that a child passes to its parent. */
static unsigned passed_up(const struct process *child, unsigned flags)
{
	unsigned passed = flags & (OTHER_WORK | HAS_TARGET);

	if (flags & LEADS)
		passed |= child->in_place ? SUCCESSOR_LEADS : CHILD_LEADS;
	if ((flags & HAS_TARGET) && !child->in_place)
		passed |= CHILD_HAS_TARGET;
	return passed;
}

static void find_leaders(const struct run *run, enum role target,
                         uint8_t *flags)
{
	memset(flags, 0, run->processes.count);
	for (size_t id = run->processes.count; id-- > 0;) {
		const struct process *process = &run->processes.items[id];

		if (!flags[id] && process->role == ROLE_OTHER)
			continue;
		if (process->role == target)
			flags[id] = LEADS | HAS_TARGET;
		else if (process->role == ROLE_LTO)
			flags[id] &= ~OTHER_WORK;
		else if (is_work(process->role))
			flags[id] |= OTHER_WORK;
		else if (leads(run, process, flags[id]))
			flags[id] |= LEADS;

		if (process->parent != NONE)
			flags[process->parent] |= passed_up(process, flags[id]);
	}
}

static struct link link_at(const struct run *run, const struct process *top)
{
	const struct process *head = chain_head(run, top);

	return (struct link){
		.process = process_id(run, top),
		.linker = NONE,
		.waiter = head->parent,
		.start_ns = top->start_ns,
		.wait_ns = rest_of_chain_ns(run, top),
		.max_rss_bytes = UNKNOWN,
		.waiter_rss_bytes =
			head->parent == NONE ? UNKNOWN : head->parent_rss_bytes,
	};
}

/* `inside` is the parent's IN_ flags. Returns the process's own. */
static unsigned add_to_link(struct link *link, const struct run *run,
                            const struct process *process, unsigned inside)
{
	if (process->max_rss_bytes > link->max_rss_bytes) {
		link->max_rss_bytes = process->max_rss_bytes;
		link->rss_is_bound = process->rss_is_bound;
	}
	if (process->role == ROLE_LTO && !(inside & IN_LTO)) {
		int64_t lto_ns = rest_of_chain_ns(run, process);

		link->lto_ns = measure_add(link->lto_ns, lto_ns);
		if (inside & IN_TARGET)
			link->linker_ns = measure_add(link->linker_ns, -lto_ns);
		return inside | IN_LTO;
	}
	if (process->role != ROLE_LINK)
		return inside;

	if (!inside)
		link->linker_ns = measure_add(link->linker_ns,
		                              rest_of_chain_ns(run, process));
	if (!inside || link->linker == NONE ||
	    (process->in_place && process->parent == link->linker))
		link->linker = process_id(run, process);
	return inside | IN_TARGET;
}

/* Adds the link that consists of `top` and all its descendants. */
static void gather_link(struct links *links, const struct run *run,
                        const struct process *top, uint8_t *flags)
{
	uint32_t index = (uint32_t)links->list.count;
	struct link link = link_at(run, top);

	for (const struct process *process = top; process;
	     process = walk_below(run, top, process)) {
		uint32_t id = process_id(run, process);
		unsigned inside = process == top ? 0
		                                 : flags[process->parent] &
		                                           (IN_TARGET | IN_LTO);

		links->of[id] = index;
		flags[id] |= add_to_link(&link, run, process, inside);
	}
	VECTOR_PUSH(&links->list, link);
}

static void gather_links(struct links *links, const struct run *run,
                         uint8_t *flags)
{
	for (uint32_t id = 0; id < run->processes.count; id++)
		links->of[id] = NONE;
	for (uint32_t id = 0; id < run->processes.count; id++) {
		if ((flags[id] & LEADS) && links->of[id] == NONE)
			gather_link(links, run, run_process(run, id), flags);
	}
}

/* Whether its options say that the linker does LLVM's LTO itself. */
static bool generates_code(const struct process *linker)
{
	for (const char *const *arg = linker->args; *arg; arg++) {
		const char *option = *arg + strspn(*arg, "-");

		if (text_starts(option, "plugin-opt=mcpu=") ||
		    text_starts(option, "plugin-opt=thinlto") ||
		    text_ends(option, "LLVMgold.so"))
			return true;
	}
	return false;
}

/* --phases records that as a phase of the linker's main thread. */
static void add_lto_phases(struct links *links, const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		const struct process *process =
			run_process(run, phase->process);

		if (!process || process->role != ROLE_LINK ||
		    links->of[phase->process] == NONE || phase->recursive ||
		    !text_equal(phase->name, "LTO"))
			continue;

		struct link *link =
			&links->list.items[links->of[phase->process]];
		int64_t lto_ns = MIN(known_or(phase->wall_ns, 0),
		                     MAX(link->linker_ns, 0));

		link->lto_in_linker = true;
		link->lto_ns = measure_add(link->lto_ns, lto_ns);
		link->linker_ns -= lto_ns;
	}
}

static void split_wait(struct link *link, const struct process *linker)
{
	link->lto_ns = MIN(link->lto_ns, link->wait_ns);
	link->linker_ns =
		MAX(MIN(link->linker_ns, link->wait_ns - link->lto_ns), 0);
	if (link->lto_ns == 0 && generates_code(linker))
		link->lto_ns = UNKNOWN;
}

static const char *output_of(const struct process *linker,
                             struct command_line *line)
{
	command_line_read(line, linker);

	const char *output = command_line_first(line, FILE_OUTPUT);
	return output && !is_temporary(output) ? output : linker->unit ?: output;
}

static void measure_links(struct links *links, const struct run *run)
{
	struct command_line line = { 0 };
	struct waits waits = { 0 };

	FOR_EACH (link, &links->list) {
		const struct process *linker = run_process(run, link->linker);
		bool sized = linker->extra && linker->extra->output_bytes > 0;

		link->output_bytes =
			sized ? linker->extra->output_bytes : UNKNOWN;
		link->debug_bytes =
			sized ? linker->extra->debug_bytes : UNKNOWN;
		split_wait(link, linker);
		link->output =
			pool_intern(&links->names, output_of(linker, &line));
		add_wait(&waits, link->start_ns, link->wait_ns);
	}
	command_line_release(&line);
	links->linker_wait_ns = waits.sum_ns;
	links->linking_ns = finish_waits(&waits);
}

static void measure_assemblers(struct links *links, const struct run *run,
                               uint8_t *flags)
{
	struct waits waits = { 0 };

	FOR_EACH (process, &run->processes) {
		uint32_t id = process_id(run, process);

		if (process->parent != NONE &&
		    (flags[process->parent] & IN_TARGET)) {
			flags[id] |= IN_TARGET;
		} else if ((flags[id] & LEADS) && links->of[id] == NONE) {
			flags[id] |= IN_TARGET;
			add_wait(&waits, process->start_ns,
			         rest_of_chain_ns(run, process));
		}
	}
	links->assembler_wait_ns = waits.sum_ns;
	links->assembling_ns = finish_waits(&waits);
}

struct links links_find(const struct run *run)
{
	struct links links = {
		.of = ALLOCATE(uint32_t, run->processes.count),
		.linker_wait_ns = UNKNOWN,
		.assembler_wait_ns = UNKNOWN,
		.linking_ns = UNKNOWN,
		.assembling_ns = UNKNOWN,
	};

	if (run->processes.count == 0)
		return links;

	uint8_t *flags = ALLOCATE(uint8_t, run->processes.count);
	find_leaders(run, ROLE_LINK, flags);
	gather_links(&links, run, flags);
	add_lto_phases(&links, run);
	measure_links(&links, run);
	find_leaders(run, ROLE_ASSEMBLE, flags);
	measure_assemblers(&links, run, flags);
	free(flags);
	return links;
}

void links_release(struct links *links)
{
	VECTOR_RELEASE(&links->list);
	pool_release(&links->names);
	free(links->of);
	links->of = NULL;
}

const char *linker_name(const struct process *linker)
{
	static const char *const names[] = { "bfd", "gold", "lld", "mold",
		                             "wild" };
	const char *file = path_name(linker->exe ?: "");

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (strstr(file, names[i]))
			return names[i];
	}
	/* Binutils installs its default linker as a hard link. */
	return text_ends(file, "ld") ? "bfd" : NULL;
}
