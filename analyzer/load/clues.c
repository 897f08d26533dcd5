#include "load/clues.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/command_line.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel stamps files by a clock that moves only at each tick. */
#define TICK_NS (10 * MILLISECOND)

enum {
	MAX_DEPENDENCY_FILE_SIZE = 4 << 20,
};

struct gatherer {
	const struct run *run;
	struct clues clues;
	struct command_line line;
	struct buffer path;
	struct buffer text;
	struct buffer word;
};

/* When the process wrote the file, in the run's time; or UNKNOWN. */
static int64_t written_ns(const struct run *run, const struct process *process,
                          const struct stat *status)
{
	if (!S_ISREG(status->st_mode) || status->st_mtim.tv_sec < 0 ||
	    status->st_mtim.tv_sec >= INT64_MAX / SECOND)
		return UNKNOWN;

	int64_t time_ns = measure_subtract(status->st_mtim.tv_sec * SECOND +
	                                           status->st_mtim.tv_nsec,
	                                   run->unix_ns);
	return time_ns >= process->start_ns - TICK_NS &&
	                       time_ns <= process->end_ns + TICK_NS
	               ? time_ns
	               : UNKNOWN;
}

static const char *locate(struct gatherer *gatherer,
                          const struct process *process, const char *path)
{
	buffer_truncate(&gatherer->path, 0);
	if (path[0] != '/')
		buffer_format(&gatherer->path, "%s/", process->cwd);
	buffer_add_text(&gatherer->path, path);
	return buffer_text(&gatherer->path);
}

static void add_metadata(struct gatherer *gatherer,
                         const struct process *process, const char *path)
{
	struct stat status;

	if (stat(locate(gatherer, process, path), &status) != 0)
		return;

	struct clue clue = { process_id(gatherer->run, process), NULL,
		             written_ns(gatherer->run, process, &status) };
	if (known(clue.metadata_ns))
		VECTOR_PUSH(&gatherer->clues.list, clue);
}

/* Reads a word in make's syntax, and returns what follows it. */
static const char *read_word(struct buffer *word, const char *at)
{
	buffer_truncate(word, 0);
	for (; *at && !strchr(" \t\r\n", *at); at++) {
		if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
			return at + 2;
		if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) ||
		    (at[0] == '$' && at[1] == '$'))
			at++;
		buffer_add_char(word, *at);
	}
	return *at ? at + 1 : at;
}

/* The system's headers are most of a list, and no build makes them. */
static void add_inputs(struct gatherer *gatherer, uint32_t process)
{
	struct buffer *word = &gatherer->word;

	for (const char *at = buffer_text(&gatherer->text); *at;) {
		at = read_word(word, at);
		if (word->size == 0 || word->data[word->size - 1] == ':' ||
		    text_starts(word->data, "/usr/include/") ||
		    text_starts(word->data, "/usr/lib/"))
			continue;
		VECTOR_PUSH(&gatherer->clues.list,
		            (struct clue){ process,
		                           pool_intern(&gatherer->clues.strings,
		                                       word->data),
		                           UNKNOWN });
	}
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

static void add_dependency_file(struct gatherer *gatherer,
                                const struct process *process, const char *name)
{
	struct buffer *path = &gatherer->path;
	struct stat status;
	char block[16384];

	/* Opening anything but a plain file could block, or have an effect. */
	if (stat(locate(gatherer, process, name), &status) != 0 &&
	    (!rename_as_automake(path) || stat(path->data, &status) != 0))
		return;
	if (!known(written_ns(gatherer->run, process, &status)) ||
	    status.st_size > MAX_DEPENDENCY_FILE_SIZE)
		return;

	int file = open(path->data, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (file < 0)
		return;
	buffer_truncate(&gatherer->text, 0);
	for (ssize_t size; gatherer->text.size < (size_t)status.st_size &&
	                   (size = read(file, block, sizeof block)) > 0;)
		buffer_add(&gatherer->text, block, (size_t)size);
	close(file);
	add_inputs(gatherer, process_id(gatherer->run, process));
}

/* A quick test that spares most commands a full reading. */
static bool may_leave_clues(const struct process *process)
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

/* For a program that is no compiler. */
static const char *named_dependency_file(const struct process *process)
{
	for (const char *const *word = process->args; *word; word++) {
		const char *joined = text_after(*word, "--depfile=");

		if (joined)
			return joined;
		if (text_equal(*word, "-MF") || text_equal(*word, "--depfile"))
			return word[1];
	}
	return NULL;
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
	if (!list)
		list = named_dependency_file(process);
	if (list)
		add_dependency_file(gatherer, process, list);
	return list != NULL;
}

struct clues clues_gather(const struct run *run)
{
	struct gatherer gatherer = { .run = run };

	if (!known(run->unix_ns))
		return gatherer.clues;

	/* A driver and its compiler name the same file. */
	bool *covered = ALLOCATE(bool, run->processes.count);
	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		covered[id] = (process->parent != NONE && !process->in_place &&
		               covered[process->parent]) ||
		              (may_leave_clues(process) &&
		               gather(&gatherer, process));
	}
	free(covered);
	command_line_release(&gatherer.line);
	buffer_release(&gatherer.path);
	buffer_release(&gatherer.text);
	buffer_release(&gatherer.word);
	return gatherer.clues;
}
