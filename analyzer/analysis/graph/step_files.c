/* Finds which step wrote each file that another names. */

#include "analysis/graph/step_passes.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/classify/file_refs.h"
#include "model/walk.h"

/*
 * An unknown program's operand is taken for its output if the name is new, and
 * stands where that program is almost always given a new name.
 */
struct place {
	uint32_t uses;
	uint32_t known_names;
	uint32_t program; /* a place that counts the steps which run it */
	uint32_t last_step;
};

struct file {
	uint32_t writer;    /* a step, or NONE */
	uint32_t places[2]; /* where it was an operand; NONE if it is certain */
};

struct candidate {
	uint32_t from;
	uint32_t to;
	uint32_t places[2]; /* as for its file */
	bool metadata;
};

struct matcher {
	const struct step_graph *graph;
	const struct run *run;
	const struct hints *hints;
	struct traits *traits;
	struct mentions mentions;

	struct map file_index;
	VECTOR(struct file) files;
	struct map place_index;
	VECTOR(struct place) places;
	VECTOR(struct candidate) candidates;
};

static uint32_t place_of(struct matcher *matcher, uint64_t key)
{
	uint32_t fresh = (uint32_t)matcher->places.count;
	uint32_t index = map_get_or_put(&matcher->place_index, key, fresh);

	if (index == fresh)
		VECTOR_PUSH(&matcher->places,
		            (struct place){ .last_step = NONE });
	return index;
}

static uint32_t count_place(struct matcher *matcher, uint64_t key,
                            uint32_t program, bool known_name)
{
	uint32_t index = place_of(matcher, key);
	struct place *place = &matcher->places.items[index];

	place->uses++;
	place->known_names += known_name;
	place->program = program;
	return index;
}

static uint32_t count_program(struct matcher *matcher, uint64_t key,
                              uint32_t step)
{
	uint32_t index = place_of(matcher, key);
	struct place *program = &matcher->places.items[index];

	program->uses += program->last_step != step;
	program->last_step = step;
	return index;
}

static bool holds_outputs(const struct matcher *matcher, uint32_t index)
{
	const struct place *place = &matcher->places.items[index];
	uint64_t uses = place->uses;

	return 8 * (uint64_t)place->known_names <= uses &&
	       2 * uses >= matcher->places.items[place->program].uses;
}

static bool is_credible(const struct matcher *matcher,
                        const struct candidate *candidate)
{
	return candidate->places[0] == NONE ||
	       holds_outputs(matcher, candidate->places[0]) ||
	       holds_outputs(matcher, candidate->places[1]);
}

static void read_file(struct matcher *matcher, uint32_t step, struct file *file,
                      bool metadata)
{
	const struct node *nodes = matcher->graph->nodes.items;

	if (file->writer == NONE || file->writer == step)
		return;
	if (metadata || nodes[file->writer].end_ns <= nodes[step].start_ns)
		VECTOR_PUSH(&matcher->candidates,
		            (struct candidate){
				    file->writer,
				    step,
				    { file->places[0], file->places[1] },
				    metadata });
	else if (file->places[0] != NONE) /* two use it at once: a source */
		file->writer = NONE;
}

static struct file *find_file(const struct matcher *matcher, uint64_t key)
{
	uint32_t index = map_get(&matcher->file_index, key);

	return index == NONE ? NULL : &matcher->files.items[index];
}

static void write_file(struct matcher *matcher, uint64_t key, struct file file)
{
	uint32_t fresh = (uint32_t)matcher->files.count;
	uint32_t index = map_get_or_put(&matcher->file_index, key, fresh);

	if (index == fresh)
		VECTOR_PUSH(&matcher->files, file);
	else
		matcher->files.items[index] = file;
}

static void meet_operand(struct matcher *matcher, uint32_t step,
                         const struct mention *mention)
{
	struct file *file = find_file(matcher, mention->file);

	/* A step that says what it writes only reads its other operands. */
	if (matcher->mentions.product.size > 0) {
		if (file)
			read_file(matcher, step, file, false);
		return;
	}

	uint32_t program = count_program(matcher, mention->program, step);
	bool known_name = file && file->writer != step;
	struct file met = { step, { 0 } };
	for (size_t i = 0; i < COUNT_OF(met.places); i++)
		met.places[i] = count_place(matcher, mention->places[i],
		                            program, known_name);

	if (!file)
		write_file(matcher, mention->file, met);
	else if (file->places[0] != met.places[0] ||
	         file->places[1] != met.places[1])
		read_file(matcher, step, file, false);
}

static void match_mentions(struct matcher *matcher, uint32_t step)
{
	FOR_EACH (mention, &matcher->mentions.list) {
		if (mention->kind == MENTION_OPERAND) {
			meet_operand(matcher, step, mention);
		} else if (mention->kind != MENTION_WRITE) {
			struct file *file = find_file(matcher, mention->file);
			if (file)
				read_file(matcher, step, file,
				          mention->kind == MENTION_METADATA);
		}
	}
	FOR_EACH (mention, &matcher->mentions.list) {
		if (mention->kind == MENTION_WRITE)
			write_file(matcher, mention->file,
			           (struct file){ step, { NONE, NONE } });
	}
}

static void add_listed_inputs(struct matcher *matcher, uint32_t step,
                              const struct process *process)
{
	const struct hints *hints = matcher->hints;
	uint32_t id = process_id(matcher->run, process);

	for (const struct hint *hint = hints_first(hints, id); hint;
	     hint = hints_next(hints, hint)) {
		if (!hint->input)
			continue;
		dir_enter(&matcher->mentions.dir, process->cwd);
		mentions_add(&matcher->mentions, MENTION_READ, hint->input,
		             strlen(hint->input));
		matcher->traits[step].lists_inputs = true;
	}
}

static void match_step(struct matcher *matcher, uint32_t step)
{
	const struct run *run = matcher->run;
	const struct process *head =
		run_process(run, matcher->graph->nodes.items[step].process);
	struct traits *traits = &matcher->traits[step];

	mentions_clear(&matcher->mentions);
	mentions_add_step(&matcher->mentions, run, head);
	for (const struct process *process = head; process;
	     process = walk_below(run, head, process)) {
		traits->compiles |= process->role == ROLE_COMPILE;
		traits->links |= process->role == ROLE_LINK;
		add_listed_inputs(matcher, step, process);
	}
	traits->names_inputs = matcher->mentions.names_inputs;
	traits->names_output = matcher->mentions.product.size > 0;
	traits->writes_header = matcher->mentions.writes_header;
	match_mentions(matcher, step);
}

/*
 * A build tool orders only its own members. So where a step needs one in
 * another group, it is really the groups around them that wait for each other.
 */
static struct edge lifted(const struct step_graph *graph, struct edge edge)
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

	if (a->to != b->to)
		return COMPARE(a->to, b->to);
	return a->from != b->from ? COMPARE(a->from, b->from)
	                          : COMPARE(a->reason, b->reason);
}

static void keep_credible(const struct matcher *matcher,
                          struct named_dependencies *named)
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
		edge = lifted(graph, edge);
		if (last_target[edge.from] == edge.to)
			continue;
		if (edge.reason == REASON_FILE) {
			last_target[edge.from] = edge.to;
			named->traits[edge.from].needed |=
				node_launcher(graph,
			                      &graph->nodes.items[edge.from]) ==
				node_launcher(graph,
			                      &graph->nodes.items[edge.to]);
		}
		ordered &= named->edges.count == 0 ||
		           VECTOR_LAST(&named->edges)->to <= edge.to;
		VECTOR_PUSH(&named->edges, edge);
	}
	if (!ordered)
		VECTOR_SORT(&named->edges, by_target);
	free(last_target);
}

struct named_dependencies
find_named_dependencies(const struct step_graph *graph, const struct run *run,
                        const struct hints *hints)
{
	struct named_dependencies named = {
		.traits = ALLOCATE(struct traits, graph->nodes.count),
	};
	struct matcher matcher = { graph, run, hints, .traits = named.traits };

	/* Without a build tool, the order of the scripts says it all. */
	if (graph->slots.count == 0)
		return named;

	for (uint32_t node = 0; node < graph->nodes.count; node++) {
		if (graph->nodes.items[node].kind == NODE_STEP)
			match_step(&matcher, node);
	}
	mentions_release(&matcher.mentions);
	map_release(&matcher.file_index);
	map_release(&matcher.place_index);
	VECTOR_RELEASE(&matcher.files);

	keep_credible(&matcher, &named);
	VECTOR_RELEASE(&matcher.places);
	VECTOR_RELEASE(&matcher.candidates);
	return named;
}
