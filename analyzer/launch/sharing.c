#include "launch/sharing.h"

#include "base/memory.h"
#include "launch/clock.h"

#include <linux/kcmp.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	WALK_NS_PER_KIB = 8,
	/* Less than this between them, and a shell's forks are not measured. */
	WORTH_MEASURING = 1 << 20,
};

/* Processes that run copies of one image, the eldest first. */
struct family {
	struct watched **members;
	size_t count;
};

void sharing_estimate(struct watched *process, const struct watched *parent)
{
	int64_t bytes = process->memory.anonymous_bytes;

	if (!known(bytes))
		return;
	if (!known(process->counted_bytes)) {
		int64_t inherited = bytes;

		if (parent && parent->state.layout == process->state.layout)
			inherited = MIN(bytes, parent->memory.anonymous_bytes);
		process->shared_bytes =
			process->state.forked ? MAX(inherited, 0) : 0;
		process->counted_bytes = process->shared_bytes;
		process->counted_faults = 0;
	}

	int64_t touched = (process->state.faults - process->counted_faults) *
	                  getpagesize();
	int64_t growth = bytes - process->counted_bytes;
	int64_t copied = MAX(touched - MAX(growth, 0), 0);
	process->shared_bytes =
		MIN(MAX(process->shared_bytes - copied, 0), bytes);
	process->counted_bytes = bytes;
	process->counted_faults = process->state.faults;
	process->sharing_stale = true;
}

/* True after vfork. A real fork starts with fewer pages than its parent. */
static bool borrows_memory(struct proc *proc, struct watched *child)
{
	struct proc_entry parent = { .pid = child->state.parent };
	long order = syscall(SYS_kcmp, child->entry.pid, parent.pid, KCMP_VM,
	                     0L, 0L);

	if (order >= 0)
		return order == 0;
	return proc_memory_now(proc, &child->entry).rss_bytes ==
	       proc_memory_now(proc, &parent).rss_bytes;
}

/* Fills in what each holds beyond its proportional share. */
static bool read_excesses(struct proc *proc, struct family family,
                          int64_t *excesses)
{
	for (size_t i = 0; i < family.count; i++) {
		struct watched *member = family.members[i];

		excesses[i] = UNKNOWN;
		if (i > 0 && borrows_memory(proc, member))
			continue;

		struct proc_memory memory =
			proc_memory_shared(proc, member->entry.pid);
		excesses[i] = measure_subtract(memory.anonymous_bytes,
		                               memory.proportional_bytes);
		if (!known(excesses[i]))
			return false;
	}
	return true;
}

/* The eldest keeps its excess, so the others give up that much more. */
static void apportion(struct family family, const int64_t *excesses)
{
	int64_t others = 0;

	for (size_t i = 1; i < family.count; i++)
		others += known_or(excesses[i], 0);

	double scale = others ? 1 + (double)excesses[0] / (double)others : 0;
	for (size_t i = 1; i < family.count; i++) {
		struct watched *member = family.members[i];
		int64_t bytes = member->memory.anonymous_bytes;
		int64_t shared =
			known(excesses[i])
				? (int64_t)(scale * (double)excesses[i])
				: bytes;

		member->shared_bytes = MIN(shared, bytes);
	}
}

static void measure(struct proc *proc, struct family family, int64_t *credit_ns)
{
	int64_t started = clock_read(CLOCK_THREAD_CPUTIME_ID);
	int64_t *excesses = ALLOCATE(int64_t, family.count);

	if (read_excesses(proc, family, excesses))
		apportion(family, excesses);
	for (size_t i = 0; i < family.count; i++)
		family.members[i]->sharing_stale = false;
	free(excesses);
	*credit_ns -= clock_read(CLOCK_THREAD_CPUTIME_ID) - started;
}

/* A fork that we have only just met is most likely about to exec. */
static bool deserves_measuring(struct family family, int64_t credit_ns)
{
	int64_t forks_bytes = 0;
	bool stale = family.members[0]->sharing_stale, settled = false;

	for (size_t i = 1; i < family.count; i++) {
		const struct watched *member = family.members[i];

		forks_bytes += member->memory.anonymous_bytes;
		stale |= member->sharing_stale;
		settled |= member->state.forked && member->written.pid;
	}

	int64_t bytes = forks_bytes + family.members[0]->memory.anonymous_bytes;
	return stale && settled && forks_bytes >= WORTH_MEASURING &&
	       bytes / 1024 * WALK_NS_PER_KIB <= credit_ns;
}

static int compare_lineage(const void *left, const void *right)
{
	const struct watched *a = *(struct watched *const *)left;
	const struct watched *b = *(struct watched *const *)right;

	if (a->state.layout != b->state.layout)
		return COMPARE(a->state.layout, b->state.layout);
	return COMPARE(a, b);
}

void sharing_update(struct proc *proc, struct watch_list *processes,
                    int64_t *credit_ns)
{
	VECTOR(struct watched *) living = { 0 };
	bool any_forked = false;

	FOR_EACH (process, &processes->list) {
		if (process->standing == ENDED ||
		    !known(process->counted_bytes))
			continue;
		VECTOR_PUSH(&living, process);
		any_forked |= process->state.forked;
	}
	if (any_forked)
		VECTOR_SORT(&living, compare_lineage);

	for (size_t first = 0; any_forked && first < living.count;) {
		struct family family = { &living.items[first], 1 };

		while (++first < living.count &&
		       living.items[first]->state.layout ==
		               family.members[0]->state.layout)
			family.count++;
		family.members[0]->shared_bytes = 0;
		if (deserves_measuring(family, *credit_ns))
			measure(proc, family, credit_ns);
	}
	VECTOR_RELEASE(&living);
}
