/* What makes a process or a phase the same one in another run. */

#include "analysis/aggregate/span_tree.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/classify/stable_name.h"
#include "model/nesting.h"

struct describer {
	struct outline *outline;
	struct buffer scratch;
	uint64_t *contents;        /* of each item, in whatever order */
	uint64_t *thread_contents; /* of each thread */
};

static uint64_t hash_stable(struct describer *describer, uint64_t hash,
                            const char *text)
{
	buffer_truncate(&describer->scratch, 0);
	stable_name(&describer->scratch, text ? text : "");
	return hash_string(hash, buffer_text(&describer->scratch));
}

static uint64_t hash_stable_list(struct describer *describer, uint64_t hash,
                                 const char *const *list)
{
	for (; *list; list++)
		hash = hash_stable(describer, hash, *list);
	return hash;
}

static uint64_t hash_list(uint64_t hash, const char *const *list)
{
	for (; *list; list++)
		hash = hash_string(hash, *list);
	return hash;
}

static void set_likeness(struct traits *traits, uint64_t first, uint64_t second,
                         uint64_t third, uint64_t fourth)
{
	traits->likeness[0] = (uint32_t)first;
	traits->likeness[1] = (uint32_t)second;
	traits->likeness[2] = (uint32_t)third;
	traits->likeness[3] = (uint32_t)fourth;
}

static void describe_process(struct describer *describer, struct traits *traits,
                             const struct process *process, uint64_t content)
{
	const char *dir = process->cwd ? path_name(process->cwd) : NULL;
	const char *unit = process->unit ? path_tail(process->unit, 2) : NULL;
	uint64_t command = hash_stable_list(describer, 0, process->argv);
	uint64_t place = hash_string(content, unit);

	/* The units of probes are made up for the occasion. */
	traits->identity = hash_stable(
		describer,
		hash_stable(describer, process->forked, process->tool),
		process->role == ROLE_PROBE ? NULL : process->unit);
	set_likeness(
		traits,
		hash_list(hash_string(content, process->cwd), process->argv),
		hash_string(hash_combine(place, command), dir),
		hash_combine(content, command), place);
}

uint32_t phase_name_key(const struct phase *phase)
{
	return (uint32_t)hash_string(0, phase->name) | 1;
}

/* Arguments tell more than a position can. */
static void take_bearing(struct traits *traits, const struct phase *phase,
                         const struct phase *parent)
{
	if (phase->call && !*phase->args) {
		traits->bearing = BEARING_CALL;
		traits->position = phase->call - (parent ? parent->call : 0);
	} else if (parent && phase_is_timed(phase) && phase_is_timed(parent) &&
	           parent->wall_ns > 0) {
		int64_t offset_ns = MAX(phase->start_ns - parent->start_ns, 0);
		double share = (double)offset_ns / (double)parent->wall_ns;

		traits->bearing = BEARING_TIME;
		traits->position = (uint32_t)(MIN(share, 1) * 1e9);
	}
}

static void describe_phase(struct describer *describer, struct traits *traits,
                           const struct phase *phase)
{
	const struct phase *phases = describer->outline->run->phases.items;

	traits->identity = hash_stable_list(
		describer, hash_string(2, phase->name), phase->args);
	traits->likeness[0] = (uint32_t)hash_list(0, phase->args);
	traits->name = phase_name_key(phase);
	take_bearing(traits, phase,
	             phase->parent == NONE ? NULL : &phases[phase->parent]);
}

/* Passes an item's content on to its parent and its thread. */
static void share_content(struct describer *describer, uint32_t id)
{
	const struct outline *outline = describer->outline;
	const struct item *item = &outline->items[id];
	uint64_t content =
		hash_combine(describer->contents[id], item->traits.identity);

	if (item->thread != NONE)
		describer->thread_contents[item->thread] +=
			hash_combine(content, item->traits.likeness[0]);

	/* Which phases a process lists depends on how long they took. */
	if (outline_process(outline, id) ||
	    outline_phase(outline, item->parent))
		describer->contents[item->parent] += content;
}

/* Work that a pool hands out is known by its content, not by its thread. */
static void describe_by_thread(struct describer *describer, uint32_t id)
{
	const struct outline *outline = describer->outline;
	struct item *item = &outline->items[id];
	const char *name = outline->run->threads.items[item->thread].name;
	uint64_t content = describer->contents[id];
	uint64_t own = hash_string(item->traits.likeness[0],
	                           outline_phase(outline, id)->unit);
	uint64_t thread = hash_combine(describer->thread_contents[item->thread],
	                               item->traits.likeness[0]);

	set_likeness(&item->traits, hash_string(thread, name), thread,
	             hash_combine(own, content), content);
}

void outline_describe(struct outline *outline)
{
	struct describer describer = {
		.outline = outline,
		.contents = ALLOCATE(uint64_t, outline->root + 1),
		.thread_contents =
			ALLOCATE(uint64_t, outline->run->threads.count),
	};

	for (size_t at = outline->order.count; at-- > 1;) {
		uint32_t id = outline->order.items[at];
		const struct process *process = outline_process(outline, id);
		struct traits *traits = &outline->items[id].traits;

		if (process)
			describe_process(&describer, traits, process,
			                 describer.contents[id]);
		else
			describe_phase(&describer, traits,
			               outline_phase(outline, id));
		share_content(&describer, id);
	}
	FOR_EACH (id, &outline->order) {
		if (outline->items[*id].thread != NONE)
			describe_by_thread(&describer, *id);
	}
	buffer_release(&describer.scratch);
	free(describer.contents);
	free(describer.thread_contents);
}
