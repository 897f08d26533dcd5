#include "load/tree/hints.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "load/tree/dependency_file.h"
#include "load/tree/rlib.h"
#include "model/classify/command_line.h"
#include "model/classify/schedulers.h"

enum {
	MAX_DEPENDENCY_FILE_SIZE = 4 << 20,
};

struct gatherer {
	struct run *run;
	struct tree_reader *tree;
	struct command_line line;
	struct buffer text;
	struct buffer word;
	struct map generated;  /* by cwd and name: may_be_generated() */
	struct map files_read; /* by identity */
};

/* Records when rustc wrote the .rmeta file at `path`, if it was in this run. */
static void add_metadata(struct gatherer *gatherer,
                         const struct process *process, const char *path)
{
	struct tree_reader *tree = gatherer->tree;
	int64_t date_ns = tree_find(tree, process->cwd, path).modified_ns;

	if (dated_before(tree, date_ns, process->start_ns) ||
	    dated_after(tree, date_ns, process->end_ns))
		return;

	buffer_truncate(&tree->path, tree->path.size - strlen("rmeta"));
	buffer_add_text(&tree->path, "rlib");
	VECTOR_PUSH(&gatherer->run->hints,
	            (struct hint){ process_id(gatherer->run, process),
	                           rlib_parallelism(tree->path.data), NULL,
	                           MAX(0, date_ns - gatherer->run->unix_ns -
	                                          process->start_ns) });
}

/*
 * False for a file that has not changed since before the run, like most
 * headers. No step can have written it.
 */
static bool may_be_generated(struct gatherer *gatherer,
                             const struct process *process, const char *name)
{
	uint64_t key =
		hash_string(name[0] == '/' ? 0 : (uintptr_t)process->cwd, name);
	uint32_t generated = map_get(&gatherer->generated, key);

	if (generated == NONE) {
		int64_t changed_ns =
			tree_find(gatherer->tree, process->cwd, name)
				.changed_ns;

		generated = !known(changed_ns) ||
		            !dated_before(gatherer->tree, changed_ns, 0);
		map_put(&gatherer->generated, key, generated);
	}
	return generated;
}

/* A file newer than the process is accepted: it is probably much the same. */
static bool read_dependency_file(struct gatherer *gatherer,
                                 const struct process *process,
                                 const char *name)
{
	struct tree_reader *tree = gatherer->tree;
	struct tree_file file = tree_find(tree, process->cwd, name);
	uint32_t id = process_id(gatherer->run, process);

	return file.size <= MAX_DEPENDENCY_FILE_SIZE &&
	       !dated_before(tree, file.modified_ns, process->start_ns) &&
	       map_get_or_put(&gatherer->files_read, file.identity, id) == id &&
	       tree_read(tree, file, &gatherer->text);
}

/*
 * Keeps only the inputs that the build may have generated, and the first input,
 * which shows that the process has a dependency file.
 */
static void add_inputs(struct gatherer *gatherer, const struct process *process)
{
	struct run *run = gatherer->run;
	struct buffer *word = &gatherer->word;
	bool first = true;

	for (const char *at = buffer_text(&gatherer->text);
	     dependency_file_next(&at, word); first = false) {
		if (first || may_be_generated(gatherer, process, word->data))
			VECTOR_PUSH(&run->hints,
			            (struct hint){
					    process_id(run, process),
					    .input = pool_intern(&run->strings,
			                                         word->data),
					    UNKNOWN });
	}
}

/* A quick test, so that most command lines need no parsing. */
static bool may_have_hints(const struct process *process)
{
	if (process->forked || !process->cwd || process->role == ROLE_PROBE)
		return false;
	for (const char *const *word = process->args; *word; word++) {
		const char *option = *word;

		if (option[0] == '-' &&
		    (option[1] == 'M' || text_starts(option, "-Wp,-M") ||
		     text_starts(option, "--emit") ||
		     text_starts(option, "--dep")))
			return true;
	}
	return false;
}

/* Returns whether the process names a dependency file. */
static bool gather(struct gatherer *gatherer, const struct process *process)
{
	command_line_read(&gatherer->line, process);
	FOR_EACH (file, &gatherer->line.files) {
		if (file->use == FILE_OUTPUT && text_ends(file->path, ".rmeta"))
			add_metadata(gatherer, process, file->path);
	}

	const char *list =
		command_line_first(&gatherer->line, FILE_DEPENDENCIES);
	if (list && read_dependency_file(gatherer, process, list))
		add_inputs(gatherer, process);
	return list != NULL;
}

void add_hints(struct run *run, struct tree_reader *tree)
{
	struct gatherer gatherer = { run, .tree = tree };
	bool *covered = ALLOCATE(bool, run->processes.count);

	FOR_EACH (job, &run->jobs)
		covered[job->process] = true;

	/* Skip the children of a driver, which name the same file again. */
	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);
		const struct process *parent =
			run_process(run, process->parent);

		covered[id] =
			covered[id] ||
			(parent && covered[process->parent] &&
		         !scheduler_of(parent)) ||
			(may_have_hints(process) && gather(&gatherer, process));
	}
	free(covered);
	map_release(&gatherer.generated);
	map_release(&gatherer.files_read);
	command_line_release(&gatherer.line);
	buffer_release(&gatherer.text);
	buffer_release(&gatherer.word);
}
