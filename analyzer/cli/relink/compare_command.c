/* The `phasetrace compare` that does relink's job by building again. */

#include "base/path.h"
#include "base/text.h"
#include "cli/relink/recorded_link.h"
#include "model/classify/command_line.h"
#include "output/text/shell_word.h"

#include <stdio.h>

/* A command that redoes the link, and how to tell it which linker to use. */
struct rebuild {
	const char *const *argv;
	const char *cwd;
	const char *variable; /* that takes the flag, or NULL to append it */
	const char *flag;     /* before the linker's name */
	const char *reset;    /* run on `file` before each build, or NULL */
	struct buffer file;
	bool is_cargo;
};

static const struct process *
ancestor(const struct run *run, const struct process *process, const char *tool)
{
	while (process && (process->forked || !text_equal(process->tool, tool)))
		process = run_process(run, process->parent);
	return process;
}

/* Sets `path` to the absolute path of the first source, if there is one. */
static bool find_source(const struct process *process, struct buffer *path)
{
	struct command_line line = { 0 };

	command_line_read(&line, process);

	const char *source = command_line_first(&line, FILE_SOURCE);
	if (source)
		path_resolve(path, process->cwd, source);
	command_line_release(&line);
	return path->size > 0;
}

static struct rebuild rebuild_by(const struct process *process,
                                 const char *flag)
{
	return (struct rebuild){ .argv = process->args,
		                 .cwd = process->cwd,
		                 .flag = flag };
}

static struct rebuild plan_rebuild(const struct recorded_link *link)
{
	const struct run *run = link->run;
	const struct process *rustc =
		ancestor(run, run_process(run, link->command->parent), "rustc");
	const struct process *cargo = ancestor(run, rustc, "cargo");
	struct rebuild rebuild = rebuild_by(cargo ?: rustc ?: link->command,
	                                    rustc ? "-Clink-arg=-fuse-ld=" : "-fuse-ld=");

	if (cargo) {
		rebuild.is_cargo = true;
		rebuild.variable = "RUSTFLAGS";
		rebuild.reset =
			find_source(rustc, &rebuild.file) ? "touch" : NULL;
	} else if (!rustc && !find_source(link->command, &rebuild.file)) {
		rebuild.argv = run->command;
		rebuild.cwd = run->cwd;
		rebuild.variable = "LDFLAGS";
		rebuild.reset = "rm -f";
		path_resolve(&rebuild.file, link->command->cwd, link->output);
	}
	return rebuild;
}

/* Adds `command` as one word, and empties it. */
static void add_command(struct buffer *line, struct buffer *command)
{
	buffer_add_char(line, ' ');
	shell_word_add(line, buffer_text(command));
	buffer_truncate(command, 0);
}

static void describe_build(struct buffer *command,
                           const struct rebuild *rebuild, const char *linker)
{
	/* Cargo rebuilds everything when the flags in one directory change. */
	if (rebuild->is_cargo)
		buffer_format(command, "CARGO_TARGET_DIR=target/%s ", linker);
	if (rebuild->variable)
		buffer_format(command, "%s=%s%s ", rebuild->variable,
		              rebuild->flag, linker);
	shell_words_add(command, rebuild->argv);
	if (!rebuild->variable)
		buffer_format(command, " %s%s", rebuild->flag, linker);
}

void print_compare_command(const struct recorded_link *link,
                           const char *const *linkers)
{
	struct rebuild rebuild = plan_rebuild(link);
	struct buffer line = { 0 }, command = { 0 };

	buffer_add_text(&line, "cd ");
	shell_word_add(&line, rebuild.cwd ?: ".");
	buffer_add_text(&line, " && phasetrace compare --warmup 1");
	if (rebuild.reset) {
		buffer_format(&command, "%s ", rebuild.reset);
		shell_word_add(&command, buffer_text(&rebuild.file));
		buffer_add_text(&line, " --prepare");
		add_command(&line, &command);
	}
	for (; *linkers; linkers++) {
		describe_build(&command, &rebuild, *linkers);
		add_command(&line, &command);
	}
	fprintf(stderr, "Compare the linkers by building again%s:\n\n    %s\n",
	        text_equal(rebuild.variable, "LDFLAGS")
	                ? ", if the build reads LDFLAGS"
	                : "",
	        buffer_text(&line));
	buffer_release(&line);
	buffer_release(&command);
	buffer_release(&rebuild.file);
}
