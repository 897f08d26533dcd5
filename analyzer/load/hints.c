#include "load/hints.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "io/disk_budget.h"
#include "load/dependency_file.h"
#include "load/ninja_deps.h"
#include "load/rlib.h"
#include "model/classify/command_line.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* File times come from a clock that advances only once a tick. */
#define TICK_NS (10 * MILLISECOND)

enum {
	MAX_DEPENDENCY_FILE_SIZE = 4 << 20,
	MAX_NINJA_DEPS_SIZE = 256 << 20,
};

/* The hints that one dependency file gave. */
struct hint_range {
	size_t first, end;
};

struct gatherer {
	const struct run *run;
	struct hints hints;
	struct command_line line;
	struct buffer path;
	struct buffer text;
	struct buffer word;

	struct map generated; /* by cwd and name: may_be_generated() */
	VECTOR(struct ninja_deps) logs;
	struct map log_index; /* by directory */
	struct map log_files; /* by file_identity() */
	VECTOR(struct hint_range) lists;
	struct map list_files; /* by file_identity() */
	bool over_budget;
};

/* Converts a file time to the time since the run started. */
static int64_t run_time_of(const struct run *run, struct timespec stamp)
{
	return measure_subtract(clock_ns(stamp), run->unix_ns);
}

static const char *set_path(struct gatherer *gatherer,
                            const struct process *process, const char *path)
{
	buffer_truncate(&gatherer->path, 0);
	if (path[0] != '/')
		buffer_format(&gatherer->path, "%s/", process->cwd);
	buffer_add_text(&gatherer->path, path);
	return buffer_text(&gatherer->path);
}

/* Records when rustc wrote the .rmeta file at `path`, if it was in this run. */
static void add_metadata(struct gatherer *gatherer,
                         const struct process *process, const char *path)
{
	struct stat status;

	if (stat(set_path(gatherer, process, path), &status) != 0)
		return;

	int64_t time_ns = run_time_of(gatherer->run, status.st_mtim);
	if (time_ns < process->start_ns - TICK_NS ||
	    time_ns > process->end_ns + TICK_NS)
		return;

	buffer_truncate(&gatherer->path, gatherer->path.size - strlen("rmeta"));
	buffer_add_text(&gatherer->path, "rlib");
	VECTOR_PUSH(&gatherer->hints.list,
	            (struct hint){ process_id(gatherer->run, process),
	                           rlib_parallelism(gatherer->path.data), NULL,
	                           time_ns });
}

/*
 * Whether the file at `gatherer->path` is worth reading: not if it is older
 * than the process. A newer file is: a later build probably wrote much the
 * same.
 */
static bool find_file(const struct gatherer *gatherer,
                      const struct process *process, off_t max_size,
                      struct stat *status)
{
	/* Opening anything but a plain file could block, or have an effect. */
	return stat(gatherer->path.data, status) == 0 &&
	       S_ISREG(status->st_mode) && status->st_size <= max_size &&
	       run_time_of(gatherer->run, status->st_mtim) >=
	               process->start_ns - TICK_NS;
}

static bool take_budget(struct gatherer *gatherer, size_t bytes)
{
	bool taken = disk_budget_take(bytes);

	gatherer->over_budget |= !taken;
	return taken;
}

static bool read_file(struct gatherer *gatherer, const struct stat *status,
                      struct buffer *content)
{
	char block[16384];

	if (!take_budget(gatherer, (size_t)status->st_size))
		return false;

	int file = open(gatherer->path.data, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (file < 0)
		return false;
	buffer_truncate(content, 0);
	for (ssize_t size; content->size < (size_t)status->st_size &&
	                   (size = read(file, block, sizeof block)) > 0;)
		buffer_add(content, block, (size_t)size);
	close(file);
	return true;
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
	struct stat status;

	if (generated == NONE) {
		generated =
			stat(set_path(gatherer, process, name), &status) != 0 ||
			run_time_of(gatherer->run, status.st_ctim) >= -TICK_NS;
		map_put(&gatherer->generated, key, generated);
	}
	return generated;
}

/*
 * Keeps only the inputs that the build may have generated, and the first input
 * of each process, which shows that it has a dependency file.
 */
static void add_input(struct gatherer *gatherer, const struct process *process,
                      const char *name)
{
	struct hints *hints = &gatherer->hints;
	uint32_t id = process_id(gatherer->run, process);
	const struct hint *last =
		hints->list.count ? VECTOR_LAST(&hints->list) : NULL;

	if (!last || last->process != id || !last->input ||
	    may_be_generated(gatherer, process, name))
		VECTOR_PUSH(&hints->list,
		            (struct hint){
				    id,
				    .input = pool_intern(&hints->strings, name),
				    UNKNOWN });
}

/* automake has the compiler write a.Tpo, and then renames it to a.Po. */
static bool rename_as_automake(struct buffer *path)
{
	bool temporary =
		text_ends(path->data, ".Tpo") && strstr(path->data, ".deps/");

	if (temporary) {
		buffer_truncate(path, path->size - strlen("Tpo"));
		buffer_add_text(path, "Po");
	}
	return temporary;
}

/* Gives a process the inputs of an earlier one that named the same file. */
static bool repeat_inputs(struct gatherer *gatherer,
                          const struct process *process,
                          struct hint_range range)
{
	if (!take_budget(gatherer,
	                 (range.end - range.first) * sizeof(struct hint)))
		return false;
	for (size_t i = range.first; i < range.end; i++) {
		struct hint *hint = VECTOR_PUSH(&gatherer->hints.list,
		                                gatherer->hints.list.items[i]);
		hint->process = process_id(gatherer->run, process);
	}
	return true;
}

static bool add_dependency_file(struct gatherer *gatherer,
                                const struct process *process, const char *name)
{
	struct buffer *word = &gatherer->word;
	struct stat status;

	set_path(gatherer, process, name);
	while (!find_file(gatherer, process, MAX_DEPENDENCY_FILE_SIZE,
	                  &status)) {
		if (!rename_as_automake(&gatherer->path))
			return false;
	}

	uint32_t earlier =
		map_get(&gatherer->list_files, file_identity(&status));
	if (earlier != NONE)
		return repeat_inputs(gatherer, process,
		                     gatherer->lists.items[earlier]);
	if (!read_file(gatherer, &status, &gatherer->text))
		return false;

	size_t first = gatherer->hints.list.count;
	for (const char *at = buffer_text(&gatherer->text);
	     dependency_file_next(&at, word);)
		add_input(gatherer, process, word->data);
	map_put(&gatherer->list_files, file_identity(&status),
	        (uint32_t)gatherer->lists.count);
	VECTOR_PUSH(&gatherer->lists,
	            (struct hint_range){ first, gatherer->hints.list.count });
	return true;
}

/* Returns an index into `logs`. A missing log lists nothing. */
static uint32_t load_ninja_deps(struct gatherer *gatherer,
                                const struct process *process)
{
	uint32_t fresh = (uint32_t)gatherer->logs.count;
	struct buffer content = { 0 };
	struct stat status;

	set_path(gatherer, process, ".ninja_deps");
	if (find_file(gatherer, process, MAX_NINJA_DEPS_SIZE, &status)) {
		uint32_t index = map_get_or_put(&gatherer->log_files,
		                                file_identity(&status), fresh);
		if (index != fresh)
			return index;
		read_file(gatherer, &status, &content);
	}
	VECTOR_PUSH(&gatherer->logs, ninja_deps_parse(content));
	return fresh;
}

static const struct ninja_deps *ninja_deps_for(struct gatherer *gatherer,
                                               const struct process *process)
{
	uint32_t index = map_get(&gatherer->log_index, (uintptr_t)process->cwd);

	if (index == NONE) {
		index = load_ninja_deps(gatherer, process);
		map_put(&gatherer->log_index, (uintptr_t)process->cwd, index);
	}
	return &gatherer->logs.items[index];
}

/* Ninja deletes dependency files after it copies them to .ninja_deps. */
static void add_logged_inputs(struct gatherer *gatherer,
                              const struct process *process, const char *name)
{
	const struct ninja_deps *log = ninja_deps_for(gatherer, process);
	const struct ninja_file *output = ninja_deps_find(log, name);

	for (size_t i = 0; output && i < output->input_count; i++) {
		const struct ninja_file *input =
			ninja_deps_input(log, output, i);

		if (!input)
			continue;
		buffer_truncate(&gatherer->word, 0);
		buffer_add(&gatherer->word, input->path, input->length);
		add_input(gatherer, process, buffer_text(&gatherer->word));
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

	const char *output = command_line_first(&gatherer->line, FILE_OUTPUT);
	if (list && !add_dependency_file(gatherer, process, list) && output)
		add_logged_inputs(gatherer, process, output);
	return list != NULL;
}

struct hints hints_gather(const struct run *run)
{
	struct gatherer gatherer = { .run = run };

	if (!known(run->unix_ns))
		return gatherer.hints;

	disk_budget_add_processes(run->processes.count);
	/* Skip the children of a driver, which name the same file again. */
	bool *covered = ALLOCATE(bool, run->processes.count);
	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		covered[id] =
			(process->parent != NONE && !process->in_place &&
		         covered[process->parent]) ||
			(may_have_hints(process) && gather(&gatherer, process));
	}
	free(covered);
	if (gatherer.over_budget)
		fputs("phasetrace: warning: skipped some dependency files, "
		      "which are too large for so small a trace\n",
		      stderr);
	FOR_EACH (log, &gatherer.logs)
		ninja_deps_release(log);
	VECTOR_RELEASE(&gatherer.logs);
	map_release(&gatherer.log_index);
	map_release(&gatherer.log_files);
	VECTOR_RELEASE(&gatherer.lists);
	map_release(&gatherer.list_files);
	map_release(&gatherer.generated);
	command_line_release(&gatherer.line);
	buffer_release(&gatherer.path);
	buffer_release(&gatherer.text);
	buffer_release(&gatherer.word);
	return gatherer.hints;
}
