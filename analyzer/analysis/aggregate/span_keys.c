/*
 * Computes the match keys, children first. An identity hashes a tool and unit,
 * or a phase's name and arguments, without their random parts. Tiebreaks add
 * the command line, the directory and the content: a hash of the subtree.
 */

#include "analysis/aggregate/span_tree.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/classify/temporary.h"
#include "model/nesting.h"

struct key_builder {
	struct span_tree *tree;
	struct buffer scratch;
	uint64_t *contents;        /* by node */
	uint64_t *thread_contents; /* by thread */
};

static uint64_t hash_stable(struct key_builder *keys, uint64_t hash,
                            const char *text)
{
	buffer_truncate(&keys->scratch, 0);
	stable_name(&keys->scratch, text ? text : "");
	return hash_string(hash, buffer_text(&keys->scratch));
}

static uint64_t hash_stable_list(struct key_builder *keys, uint64_t hash,
                                 const char *const *list)
{
	for (; *list; list++)
		hash = hash_stable(keys, hash, *list);
	return hash;
}

static uint64_t hash_list(uint64_t hash, const char *const *list)
{
	for (; *list; list++)
		hash = hash_string(hash, *list);
	return hash;
}

static void set_tiebreaks(struct match_key *match, uint64_t first,
                          uint64_t second, uint64_t third, uint64_t fourth)
{
	match->tiebreaks[0] = (uint32_t)first;
	match->tiebreaks[1] = (uint32_t)second;
	match->tiebreaks[2] = (uint32_t)third;
	match->tiebreaks[3] = (uint32_t)fourth;
}

static void key_process(struct key_builder *keys, struct match_key *match,
                        const struct process *process, uint64_t content)
{
	const char *dir = process->cwd ? path_name(process->cwd) : NULL;
	const char *unit = process->unit ? path_tail(process->unit, 2) : NULL;
	uint64_t command = hash_stable_list(keys, 0, process->argv);
	uint64_t work = hash_string(content, unit);

	/* A configure probe's unit has a random name. */
	match->identity = hash_stable(
		keys, hash_stable(keys, process->forked, process->tool),
		process->role == ROLE_PROBE ? NULL : process->unit);
	set_tiebreaks(
		match,
		hash_list(hash_string(content, process->cwd), process->argv),
		hash_string(hash_combine(work, command), dir),
		hash_combine(content, command), work);
}

uint32_t phase_name_key(const struct phase *phase)
{
	return (uint32_t)hash_string(0, phase->name) | 1;
}

/* A phase's arguments identify it better than its call number does. */
static void set_position(struct match_key *match, const struct phase *phase,
                         const struct phase *parent)
{
	if (phase->call && !*phase->args) {
		match->position_kind = POSITION_CALL;
		match->position = phase->call - (parent ? parent->call : 0);
	} else if (parent && phase_is_timed(phase) && phase_is_timed(parent) &&
	           parent->wall_ns > 0) {
		int64_t offset_ns = MAX(phase->start_ns - parent->start_ns, 0);
		double share = (double)offset_ns / (double)parent->wall_ns;

		match->position_kind = POSITION_TIME;
		match->position = (uint32_t)(MIN(share, 1) * 1e9);
	}
}

static void key_phase(struct key_builder *keys, struct match_key *match,
                      const struct phase *phase)
{
	const struct phase *phases = keys->tree->run->phases.items;

	match->identity = hash_stable_list(keys, hash_string(2, phase->name),
	                                   phase->args);
	match->tiebreaks[0] = (uint32_t)hash_list(0, phase->args);
	match->name = phase_name_key(phase);
	set_position(match, phase,
	             phase->parent == NONE ? NULL : &phases[phase->parent]);
}

/* Adds a node's content to the content of its parent and of its thread. */
static void propagate_content(struct key_builder *keys, uint32_t id)
{
	const struct span_tree *tree = keys->tree;
	const struct span_node *node = &tree->nodes[id];
	uint64_t content =
		hash_combine(keys->contents[id], node->match.identity);

	if (node->thread != NONE)
		keys->thread_contents[node->thread] +=
			hash_combine(content, node->match.tiebreaks[0]);

	/* A process's content omits its phases: short ones come and go. */
	if (span_process(tree, id) || span_phase(tree, node->parent))
		keys->contents[node->parent] += content;
}

/* A thread pool assigns work differently in each run: match it by content. */
static void key_by_thread(struct key_builder *keys, uint32_t id)
{
	const struct span_tree *tree = keys->tree;
	struct span_node *node = &tree->nodes[id];
	const char *name = tree->run->threads.items[node->thread].name;
	uint64_t content = keys->contents[id];
	uint64_t own = hash_string(node->match.tiebreaks[0],
	                           span_phase(tree, id)->unit);
	uint64_t thread = hash_combine(keys->thread_contents[node->thread],
	                               node->match.tiebreaks[0]);

	set_tiebreaks(&node->match, hash_string(thread, name), thread,
	              hash_combine(own, content), content);
}

void span_tree_set_keys(struct span_tree *tree)
{
	struct key_builder keys = {
		.tree = tree,
		.contents = ALLOCATE(uint64_t, tree->root + 1),
		.thread_contents = ALLOCATE(uint64_t, tree->run->threads.count),
	};

	for (size_t at = tree->order.count; at-- > 1;) {
		uint32_t id = tree->order.items[at];
		const struct process *process = span_process(tree, id);
		struct match_key *match = &tree->nodes[id].match;

		if (process)
			key_process(&keys, match, process, keys.contents[id]);
		else
			key_phase(&keys, match, span_phase(tree, id));
		propagate_content(&keys, id);
	}
	FOR_EACH (id, &tree->order) {
		if (tree->nodes[*id].thread != NONE)
			key_by_thread(&keys, *id);
	}
	buffer_release(&keys.scratch);
	free(keys.contents);
	free(keys.thread_contents);
}
