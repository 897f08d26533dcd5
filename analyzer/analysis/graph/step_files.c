/*
 * Finds dependencies through files: a step depends on the step that last wrote
 * a file which it reads.
 *
 * For an unknown program, as in `gen in.txt out.c`, we must guess which operand
 * is the output. We take a name that no step has used before, if that program
 * nearly always gets a new name in that argument position. This is known only
 * after the last step, so edges are first collected and then filtered.
 */

#include "analysis/graph/slot_use.h"
#include "analysis/graph/step_passes.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/classify/file_refs.h"
#include "model/walk.h"

/* Counts the uses of one argument position of a program, or of the program. */
struct position_stats {
	uint32_t uses;
	uint32_t known_names; /* uses with a name that was seen before */
	uint32_t program;     /* the entry that counts its program's steps */
	uint32_t last_step;
};

struct written_file {
	uint32_t writer;       /* a step, or NONE */
	uint32_t positions[2]; /* from either end; NONE if not a guess */
};

struct file_edge {
	uint32_t from;
	uint32_t to;
	uint32_t positions[2]; /* copied from the file */
	bool metadata;
};

struct matcher {
	const struct step_graph *graph;
	const struct run *run;
	struct step_facts *facts;
	struct file_refs refs;

	struct map file_index;
	VECTOR(struct written_file) files;
	struct map position_ids;
	VECTOR(struct position_stats) positions;
	VECTOR(struct file_edge) candidates;
};

static uint32_t position_index(struct matcher *matcher, uint64_t key)
{
	uint32_t fresh = (uint32_t)matcher->positions.count;
	uint32_t index = map_get_or_put(&matcher->position_ids, key, fresh);

	if (index == fresh)
		VECTOR_PUSH(&matcher->positions,
		            (struct position_stats){ .last_step = NONE });
	return index;
}

static uint32_t count_position(struct matcher *matcher, uint64_t key,
                               uint32_t program, bool known_name)
{
	uint32_t index = position_index(matcher, key);
	struct position_stats *position = &matcher->positions.items[index];

	position->uses++;
	position->known_names += known_name;
	position->program = program;
	return index;
}

static uint32_t count_program(struct matcher *matcher, uint64_t key,
                              uint32_t step)
{
	uint32_t index = position_index(matcher, key);
	struct position_stats *program = &matcher->positions.items[index];

	program->uses += program->last_step != step;
	program->last_step = step;
	return index;
}

/*
 * True if 7 in 8 names there were new, and half of the program's runs use it.
 */
static bool holds_outputs(const struct matcher *matcher, uint32_t index)
{
	const struct position_stats *position =
		&matcher->positions.items[index];
	uint64_t uses = position->uses;

	return 8 * (uint64_t)position->known_names <= uses &&
	       2 * uses >= matcher->positions.items[position->program].uses;
}

static bool is_credible(const struct matcher *matcher,
                        const struct file_edge *candidate)
{
	return candidate->positions[0] == NONE ||
	       holds_outputs(matcher, candidate->positions[0]) ||
	       holds_outputs(matcher, candidate->positions[1]);
}

static void read_file(struct matcher *matcher, uint32_t step,
                      struct written_file *file, bool metadata)
{
	const struct node *nodes = matcher->graph->nodes.items;

	if (!file || file->writer == NONE || file->writer == step)
		return;
	if (metadata || nodes[file->writer].end_ns <= nodes[step].start_ns)
		VECTOR_PUSH(&matcher->candidates,
		            (struct file_edge){
				    file->writer,
				    step,
				    { file->positions[0], file->positions[1] },
				    metadata });
	else if (file->positions[0] !=
	         NONE) /* used by two at once, so an input */
		file->writer = NONE;
}

static struct written_file *find_file(const struct matcher *matcher,
                                      uint64_t key)
{
	uint32_t index = map_get(&matcher->file_index, key);

	return index == NONE ? NULL : &matcher->files.items[index];
}

static void write_file(struct matcher *matcher, uint64_t key,
                       struct written_file file)
{
	uint32_t fresh = (uint32_t)matcher->files.count;
	uint32_t index = map_get_or_put(&matcher->file_index, key, fresh);

	if (index == fresh)
		VECTOR_PUSH(&matcher->files, file);
	else
		matcher->files.items[index] = file;
}

static void match_operand(struct matcher *matcher, uint32_t step,
                          const struct file_ref *ref)
{
	struct written_file *file = find_file(matcher, ref->file);

	/* If a step's output is known, its other operands are inputs. */
	if (matcher->refs.product.size > 0) {
		read_file(matcher, step, file, false);
		return;
	}

	uint32_t program = count_program(matcher, ref->program, step);
	bool known_name = file && file->writer != step;
	struct written_file guess = { step, { 0 } };
	for (size_t i = 0; i < COUNT_OF(guess.positions); i++)
		guess.positions[i] = count_position(matcher, ref->positions[i],
		                                    program, known_name);

	if (!file)
		write_file(matcher, ref->file, guess);
	else if (file->positions[0] != guess.positions[0] ||
	         file->positions[1] != guess.positions[1])
		read_file(matcher, step, file, false);
}

static void match_refs(struct matcher *matcher, uint32_t step)
{
	FOR_EACH (ref, &matcher->refs.list) {
		if (ref->kind == REF_OPERAND)
			match_operand(matcher, step, ref);
		else if (ref->kind != REF_WRITE)
			read_file(matcher, step, find_file(matcher, ref->file),
			          ref->kind == REF_METADATA);
	}
	FOR_EACH (ref, &matcher->refs.list) {
		if (ref->kind == REF_WRITE)
			write_file(
				matcher, ref->file,
				(struct written_file){ step, { NONE, NONE } });
	}
}

static void add_listed_inputs(struct matcher *matcher, uint32_t step,
                              const struct process *process)
{
	struct hint_span hints =
		hints_of(matcher->run, process_id(matcher->run, process));

	FOR_EACH (hint, &hints) {
		if (!hint->input)
			continue;
		dir_enter(&matcher->refs.dir, process->cwd);
		file_refs_add(&matcher->refs, REF_READ, hint->input,
		              strlen(hint->input));
		matcher->facts[step].lists_inputs = true;
	}
}

static void note_module_options(struct step_facts *facts,
                                const struct process *compiler)
{
	static const char *const interfaces[] = { ".cppm", ".ccm", ".cxxm",
		                                  ".c++m", ".ixx", ".mpp" };

	for (const char *const *word = compiler->args; *word; word++) {
		facts->finds_modules |=
			text_starts(*word, "-fprebuilt-module-path") ||
			text_equal(*word, "-fmodules-ts") ||
			text_equal(*word, "-fmodules");
		for (size_t i = 0; i < COUNT_OF(interfaces); i++)
			facts->makes_module |= text_ends(*word, interfaces[i]);
	}
}

static void match_step(struct matcher *matcher, uint32_t step)
{
	const struct run *run = matcher->run;
	const struct node *node = &matcher->graph->nodes.items[step];
	struct step_facts *facts = &matcher->facts[step];

	file_refs_clear(&matcher->refs);
	FOR_EACH_LINE (head, matcher->graph, run, node) {
		file_refs_add_step(&matcher->refs, run, head);
		for (const struct process *process = head; process;
		     process = walk_below(run, head, process)) {
			facts->compiles |= process->role == ROLE_COMPILE;
			facts->links |= process->role == ROLE_LINK;
			facts->cargo_links |= process->cargo_links;
			if (process->role == ROLE_COMPILE)
				note_module_options(facts, process);
			add_listed_inputs(matcher, step, process);
		}
	}
	facts->build_script = matcher->refs.runs_build_script;
	facts->names_inputs = matcher->refs.names_inputs;
	facts->precompiles =
		text_ends(buffer_text(&matcher->refs.product), ".gch");
	facts->makes_module |=
		text_ends(buffer_text(&matcher->refs.product), ".pcm");
	facts->writes_header = matcher->refs.writes_header;
	match_refs(matcher, step);
}

/*
 * cargo runs a package's build script after the scripts of its direct
 * dependencies that have a `links` key. The package's crates name those.
 */
static void order_build_scripts(struct matcher *matcher)
{
	const struct node *nodes = matcher->graph->nodes.items;
	size_t count = matcher->candidates.count;
	struct map script_of = { 0 }; /* by crate */

	FOR_EACH (edge, &matcher->candidates) {
		if (matcher->facts[edge->from].build_script)
			map_put(&script_of, edge->to, edge->from);
	}
	for (size_t i = 0; i < count; i++) {
		struct file_edge edge = matcher->candidates.items[i];
		uint32_t first = map_get(&script_of, edge.from),
			 then = map_get(&script_of, edge.to);

		if (first != NONE && then != NONE && first < then &&
		    matcher->facts[first].cargo_links &&
		    nodes[first].end_ns <= nodes[then].start_ns)
			VECTOR_PUSH(
				&matcher->candidates,
				(struct file_edge){
					first, then, { NONE, NONE }, false });
	}
	map_release(&script_of);
}

/*
 * A build tool orders only its own members. So an edge between two groups is
 * moved out to the enclosing members of the nearest group that has both.
 */
static struct edge lift_to_common_group(const struct step_graph *graph,
                                        struct edge edge)
{
	const struct node *nodes = graph->nodes.items;
	const struct group *groups = graph->groups.items;
	uint32_t source = nodes[edge.from].group, target = nodes[edge.to].group;
	struct edge outer = edge;

	while (source != target) {
		if (groups[source].depth >= groups[target].depth) {
			outer.from = groups[source].close;
			source = groups[source].parent;
		} else {
			outer.to = groups[target].open;
			target = groups[target].parent;
		}
	}
	if (outer.from >= outer.to ||
	    nodes[outer.from].end_ns > nodes[outer.to].start_ns)
		return edge;
	if (outer.from != edge.from)
		outer.reason = REASON_FILE;
	return outer;
}

static int by_target(const void *left, const void *right)
{
	const struct edge *a = left, *b = right;

	return COMPARE(a->to, b->to) ?: COMPARE(a->from, b->from) ?: COMPARE(a->reason, b->reason);
}

static void keep_credible(const struct matcher *matcher,
                          struct file_dependencies *dependencies)
{
	const struct step_graph *graph = matcher->graph;
	uint32_t *last_target = ALLOCATE(uint32_t, graph->nodes.count);
	bool ordered = true;

	FOR_EACH (candidate, &matcher->candidates) {
		struct edge edge = { candidate->from, candidate->to,
			             candidate->metadata ? REASON_METADATA
			                                 : REASON_FILE };

		if (!is_credible(matcher, candidate))
			continue;
		edge = lift_to_common_group(graph, edge);
		if (last_target[edge.from] == edge.to)
			continue;
		if (edge.reason == REASON_FILE) {
			last_target[edge.from] = edge.to;
			dependencies->facts[edge.from].consumed |=
				node_launcher(graph,
			                      &graph->nodes.items[edge.from]) ==
				node_launcher(graph,
			                      &graph->nodes.items[edge.to]);
		}
		ordered &= dependencies->edges.count == 0 ||
		           VECTOR_LAST(&dependencies->edges)->to <= edge.to;
		VECTOR_PUSH(&dependencies->edges, edge);
	}
	if (!ordered)
		VECTOR_SORT(&dependencies->edges, by_target);
	free(last_target);
}

/* A script's members run in sequence, whatever files they name. */
static bool has_undeclared_jobs(const struct step_graph *graph)
{
	FOR_EACH (node, &graph->nodes) {
		uint32_t group = group_entered(graph, node);

		if (group != NONE && graph->groups.items[group].slots != NONE &&
		    graph->job_of[node->process] == NONE)
			return true;
	}
	return false;
}

struct file_dependencies find_file_dependencies(const struct step_graph *graph,
                                                const struct run *run)
{
	struct file_dependencies dependencies = {
		.facts = ALLOCATE(struct step_facts, graph->nodes.count),
	};
	struct matcher matcher = { graph, run, .facts = dependencies.facts };

	if (!has_undeclared_jobs(graph))
		return dependencies;

	for (uint32_t node = 0; node < graph->nodes.count; node++) {
		if (graph->nodes.items[node].kind == NODE_STEP)
			match_step(&matcher, node);
	}
	file_refs_release(&matcher.refs);
	map_release(&matcher.file_index);
	map_release(&matcher.position_ids);
	VECTOR_RELEASE(&matcher.files);

	order_build_scripts(&matcher);
	keep_credible(&matcher, &dependencies);
	VECTOR_RELEASE(&matcher.positions);
	VECTOR_RELEASE(&matcher.candidates);
	return dependencies;
}
