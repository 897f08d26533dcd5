#include "load/tree/ninja/graph.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "load/tree/dependency_file.h"
#include "load/tree/ninja/deps_log.h"
#include "load/tree/ninja/history.h"

enum {
	/* Ninja 1.13, which added the jobserver, also began this version. */
	JOBSERVER_LOG_VERSION = 7,
};

/* The files of one manifest. Several ninjas may have used them in turn. */
struct ninja_tree {
	struct tree_reader *tree;
	const char *dir;
	int64_t changed_ns; /* the latest date among the manifest's files */
	bool usable;
	struct ninja_manifest manifest;
	struct ninja_history history;
	struct ninja_deps deps;
	bool *prepares; /* by edge: the manifest itself needs it */
};

/* Copies the part of the manifest that one ninja needed into the run. */
struct graph_copy {
	struct run *run;
	struct ninja_tree *build;
	uint32_t tool;
	struct map targets;     /* by node */
	VECTOR(uint32_t) nodes; /* the reverse, from the first new target on */
	struct map ran;         /* edges */
	struct buffer text, word, path;
};

static const char *manifest_name(const struct process *ninja)
{
	const char *name = "build.ninja";

	for (const char *const *word = ninja->args; *word; word++) {
		const char *letter =
			**word == '-' ? *word + 1 + strspn(*word + 1, "nv")
				      : "";

		if (*letter == 'f' && (letter[1] || word[1]))
			name = letter[1] ? letter + 1 : word[1];
	}
	return name;
}

static bool read_manifest_file(void *context, const char *path,
                               struct buffer *content)
{
	struct ninja_tree *build = context;
	struct tree_file file = tree_find(build->tree, build->dir, path);

	build->changed_ns = MAX(build->changed_ns, file.modified_ns);
	return tree_read(build->tree, file, content);
}

static struct tree_file find_log(const struct ninja_tree *build,
                                 const char *name)
{
	struct buffer path = { 0 };

	path_resolve(&path, build->manifest.builddir, name);

	struct tree_file file = tree_find(build->tree, build->dir, path.data);
	buffer_release(&path);
	return file;
}

/* Ninja brings its manifest up to date before it looks at anything else. */
static bool *mark_preparations(const struct ninja_manifest *manifest,
                               const char *name)
{
	bool *marks = ALLOCATE(bool, manifest->edges.count);
	VECTOR(uint32_t) stack = { 0 };
	struct buffer path = { 0 };

	VECTOR_PUSH(&stack, ninja_manifest_find(
				    manifest, path_resolve(&path, NULL, name)));
	while (stack.count > 0) {
		uint32_t node = stack.items[--stack.count];
		uint32_t edge =
			node == NONE ? NONE : manifest->nodes.items[node].edge;

		if (edge == NONE || marks[edge])
			continue;
		marks[edge] = true;
		FOR_EACH (input, &manifest->edges.items[edge].inputs)
			VECTOR_PUSH(&stack, input->target);
	}
	VECTOR_RELEASE(&stack);
	buffer_release(&path);
	return marks;
}

/* `ninja` is the last to use the files. Logs from a later build are no use. */
static struct ninja_tree *open_build(struct tree_reader *tree, const char *dir,
                                     const struct process *ninja)
{
	struct ninja_tree *build = ALLOCATE(struct ninja_tree, 1);
	struct buffer log = { 0 }, deps = { 0 };

	*build = (struct ninja_tree){ tree, dir, .changed_ns = UNKNOWN };
	build->usable =
		ninja_manifest_read(&build->manifest, manifest_name(ninja),
	                            read_manifest_file, build);
	if (!build->usable)
		return build;

	struct tree_file file = find_log(build, ".ninja_log");
	if (!dated_after(tree, file.modified_ns, ninja->end_ns))
		tree_read(tree, file, &log);
	build->history = ninja_history_new(&build->manifest, buffer_text(&log));
	buffer_release(&log);

	tree_read(tree, find_log(build, ".ninja_deps"), &deps);
	build->deps = ninja_deps_parse(deps);
	build->prepares =
		mark_preparations(&build->manifest, manifest_name(ninja));
	return build;
}

static void close_build(struct ninja_tree *build)
{
	ninja_manifest_release(&build->manifest);
	ninja_history_release(&build->history);
	ninja_deps_release(&build->deps);
	free(build->prepares);
	free(build);
}

static uint32_t target_of(struct graph_copy *copy, uint32_t node)
{
	struct run *run = copy->run;
	uint32_t fresh = (uint32_t)run->targets.count;
	uint32_t target = map_get_or_put(&copy->targets, node, fresh);

	if (target == fresh) {
		const char *path = copy->build->manifest.nodes.items[node].path;

		VECTOR_PUSH(&copy->nodes, node);
		VECTOR_PUSH(&run->targets,
		            (struct target){ pool_intern(&run->strings, path),
		                             copy->build->dir, UNKNOWN,
		                             .tool = copy->tool });
	}
	return target;
}

static void add_prerequisite(struct graph_copy *copy, uint32_t node,
                             enum prerequisite_kind kind)
{
	VECTOR_PUSH(&copy->run->prerequisites,
	            (struct prerequisite){ target_of(copy, node), kind });
}

static void add_discovered(struct graph_copy *copy, const char *path)
{
	add_prerequisite(
		copy,
		ninja_manifest_node(&copy->build->manifest,
	                            path_resolve(&copy->path, NULL, path)),
		PREREQUISITE_INPUT);
}

/* What an earlier build discovered, taking it to be what this build did. */
static void add_discovered_inputs(struct graph_copy *copy,
                                  const struct ninja_edge *edge)
{
	struct ninja_tree *build = copy->build;
	const struct ninja_file *logged =
		edge->logs_deps ? ninja_deps_find(&build->deps,
	                                          build->manifest.nodes
	                                                  .items[edge->output]
	                                                  .path)
				: NULL;

	for (size_t i = 0; logged && i < logged->input_count; i++) {
		const struct ninja_file *input =
			ninja_deps_input(&build->deps, logged, i);

		if (!input)
			continue;
		buffer_truncate(&copy->word, 0);
		buffer_add(&copy->word, input->path, input->length);
		add_discovered(copy, buffer_text(&copy->word));
	}
	if (edge->logs_deps || !edge->depfile ||
	    !tree_read(build->tree,
	               tree_find(build->tree, build->dir, edge->depfile),
	               &copy->text))
		return;
	for (const char *at = buffer_text(&copy->text);
	     dependency_file_next(&at, &copy->word);)
		add_discovered(copy, copy->word.data);
}

static void add_prerequisites(struct graph_copy *copy, uint32_t node)
{
	struct ninja_tree *build = copy->build;
	uint32_t index = build->manifest.nodes.items[node].edge;

	if (index == NONE)
		return;

	const struct ninja_edge *edge = &build->manifest.edges.items[index];
	if (edge->output != node) {
		add_prerequisite(copy, edge->output, PREREQUISITE_MADE_WITH);
		return;
	}
	FOR_EACH (input, &edge->inputs)
		add_prerequisite(copy, input->target, input->kind);
	/* On an edge's first run, ninja cannot know what it will discover. */
	if (build->history.last_of_edge[index] != NONE)
		add_discovered_inputs(copy, edge);
}

/* The file of an edge that ran has lost its old date, but the log has it. */
static void describe_file(const struct graph_copy *copy, uint32_t node,
                          struct target *target)
{
	const struct ninja_tree *build = copy->build;
	uint32_t edge = build->manifest.nodes.items[node].edge;

	target->phony = edge != NONE && build->manifest.edges.items[edge].phony;
	if (map_get(&copy->ran, edge) != NONE) {
		uint32_t row = build->history.last_of_edge[edge];

		if (row != NONE &&
		    build->history.rows.items[row].modified_ns > 0)
			target->modified_ns =
				build->history.rows.items[row].modified_ns;
	} else if (!target->phony) {
		target->modified_ns =
			tree_find(build->tree, build->dir, target->name)
				.modified_ns;
	}
}

static void add_job(struct graph_copy *copy, struct ninja_child child)
{
	const struct ninja_tree *build = copy->build;
	const struct ninja_edge *edge =
		&build->manifest.edges.items[child.edge];
	bool pooled = edge->pool != NONE;

	/* An edge may run again after ninja has read a new manifest. */
	if (map_get(&copy->ran, child.edge) != NONE)
		map_put(&copy->targets, edge->output, NONE);
	map_put(&copy->ran, child.edge, true);
	VECTOR_PUSH(&copy->run->jobs,
	            (struct job){
			    .process = process_id(copy->run, child.process),
			    .target = target_of(copy, edge->output),
			    .pool = pooled ? edge->pool : 0,
			    .pool_depth = pooled ? build->manifest.pool_depths
	                                                   .items[edge->pool]
	                                         : 0,
			    .prepares = build->prepares[child.edge],
			    .knows_fifo = build->history.version >=
	                                  JOBSERVER_LOG_VERSION,
		    });
}

static void copy_graph(struct run *run, struct ninja_tree *build,
                       const struct process *ninja)
{
	struct graph_copy copy = { run, build, .tool = process_id(run, ninja) };
	ninja_children children =
		ninja_history_take(&build->history, run, ninja);
	size_t first = run->targets.count;

	FOR_EACH (child, &children) {
		if (child->edge != NONE)
			add_job(&copy, *child);
	}
	/* The new targets are the queue of those that lack prerequisites. */
	for (size_t i = 0; i < copy.nodes.count; i++) {
		uint32_t before = (uint32_t)run->prerequisites.count;

		add_prerequisites(&copy, copy.nodes.items[i]);

		struct target *target = &run->targets.items[first + i];
		target->first_prerequisite = before;
		target->prerequisite_count =
			(uint32_t)run->prerequisites.count - before;
		describe_file(&copy, copy.nodes.items[i], target);
	}
	VECTOR_RELEASE(&children);
	VECTOR_RELEASE(&copy.nodes);
	map_release(&copy.targets);
	map_release(&copy.ran);
	buffer_release(&copy.text);
	buffer_release(&copy.word);
	buffer_release(&copy.path);
}

/* Where a ninja ran its jobs, after any -C. NULL for any other process. */
static const char *build_dir_of(const struct run *run,
                                const struct process *process)
{
	if (process->first_child == NONE || process->forked ||
	    process->role != ROLE_BUILD ||
	    !(text_starts(process->tool, "ninja") ||
	      text_equal(process->tool, "samu")))
		return NULL;

	const struct process *child = run_process(run, process->first_child);
	while (child->forked && child->successor != NONE)
		child = run_process(run, child->successor);
	return child->cwd;
}

void add_ninja_graphs(struct run *run, struct tree_reader *tree)
{
	VECTOR(struct ninja_tree *) builds = { 0 };
	struct map build_index = { 0 };

	for (size_t id = run->processes.count; id-- > 0;) {
		const struct process *ninja = &run->processes.items[id];
		const char *dir = build_dir_of(run, ninja);
		if (!dir)
			continue;

		uint32_t fresh = (uint32_t)builds.count;
		uint32_t index = map_get_or_put(
			&build_index,
			hash_string((uintptr_t)dir, manifest_name(ninja)),
			fresh);
		if (index >= builds.count)
			VECTOR_PUSH(&builds, open_build(tree, dir, ninja));

		struct ninja_tree *build = builds.items[index];
		if (build->usable &&
		    !dated_after(tree, build->changed_ns, ninja->end_ns))
			copy_graph(run, build, ninja);
	}
	FOR_EACH (build, &builds)
		close_build(*build);
	VECTOR_RELEASE(&builds);
	map_release(&build_index);
}
