#include "cli/relink/recorded_link.h"

#include "analysis/totals/links.h"
#include "base/path.h"
#include "base/text.h"
#include "load/load.h"
#include "model/classify/command_line.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define REFUSAL "relink runs a command from %s, so it must be "

static int check_file(const char *path, struct error *err)
{
	struct stat file;

	if (text_equal(path, "-") ||
	    (stat(path, &file) == 0 && !S_ISREG(file.st_mode)))
		return fail(err, REFUSAL "a regular file", path);
	if (stat(path, &file) < 0)
		return fail_errno(err, "cannot read %s", path);
	if (file.st_uid != geteuid())
		return fail(err, REFUSAL "your own, but another user owns it",
		            path);
	if (file.st_mode & (S_IWGRP | S_IWOTH))
		return fail(err, REFUSAL "writable by you alone", path);
	return 0;
}

static int check_origin(const struct recorded_link *link, struct error *err)
{
	const struct run *run = link->run;
	const char *host = link->command->host;
	struct utsname system = { 0 };

	if (known(run->uid) && run->uid != geteuid())
		return fail(err,
		            REFUSAL "your own, but another user recorded it",
		            run->source);
	uname(&system);
	if (!text_equal(host, system.nodename))
		return fail(err,
		            REFUSAL "from this host, but it was recorded on %s",
		            run->source, host ?: "an unknown host");
	return 0;
}

static bool wrote(const struct run *run, const struct link *link,
                  const char *output)
{
	struct buffer path = { 0 }, wanted = { 0 };
	char *here = getcwd(NULL, 0);
	bool same = false;

	if (link->output) {
		path_resolve(&path, run_process(run, link->linker)->cwd,
		             link->output);
		path_resolve(&wanted, here, output);
		same = text_equal(link->output, output) ||
		       text_equal(buffer_text(&path), buffer_text(&wanted)) ||
		       text_equal(path_name(link->output), output);
	}
	free(here);
	buffer_release(&path);
	buffer_release(&wanted);
	return same;
}

static const struct link *longest_link(const struct run *run,
                                       const struct links *links,
                                       const char *output)
{
	const struct link *longest = NULL;

	FOR_EACH (link, &links->list) {
		if ((!longest || link->wait_ns > longest->wait_ns) &&
		    (!output || wrote(run, link, output)))
			longest = link;
	}
	return longest;
}

/* The nearest gcc or clang above a linker, or else the linker itself. */
static const struct process *command_of(const struct run *run,
                                        const struct process *linker)
{
	const struct process *above = run_process(run, linker->parent);

	while (above &&
	       (above->forked || above->role == ROLE_LINK ||
	        text_equal(above->tool, "collect2") ||
	        (above->successor != NONE && above->role == ROLE_OTHER)))
		above = run_process(run, above->parent);
	return above && above->role == ROLE_DRIVER ? above : linker;
}

static int choose_link(struct recorded_link *link, const char *output,
                       struct error *err)
{
	struct run *run = link->run;
	struct links links = links_find(run);
	const struct link *found = longest_link(run, &links, output);

	if (found) {
		const struct process *linker = run_process(run, found->linker);

		link->command = command_of(run, linker);
		link->linker = linker_name(linker);
		link->output =
			pool_intern(&run->strings, found->output ?: "a.out");
	}
	links_release(&links);
	if (!link->command && output)
		return fail(err, "%s has no link of %s", run->source, output);
	if (!link->command)
		return fail(err, "%s has no link", run->source);
	if (link->command->truncated || !link->command->cwd ||
	    !link->command->exe || !link->command->args[0])
		return fail(err, "%s lacks part of the command that linked %s",
		            run->source, link->output);
	return check_origin(link, err);
}

int recorded_link_load(struct recorded_link *link, const char *path,
                       const char *output, struct error *err)
{
	struct load_request request = { .paths = &path,
		                        .count = 1,
		                        .totals_suffice = true };

	*link = (struct recorded_link){ 0 };
	if (check_file(path, err) < 0)
		return -1;
	link->run = load_merged(&request, NULL, err);
	return link->run ? choose_link(link, output, err) : -1;
}

int recorded_link_check_inputs(const struct recorded_link *link,
                               struct error *err)
{
	struct command_line line = { 0 };
	int status = 0;

	command_line_read(&line, link->command);
	FOR_EACH (file, &line.files) {
		if (status < 0)
			break;
		if (file->use == FILE_SOURCE)
			status = fail(err,
			              "the same command compiled %s to a "
			              "temporary file",
			              file->path);
		else if (file->use == FILE_INPUT &&
		         access(file->path, F_OK) < 0 && errno == ENOENT)
			status = fail(err, "%s no longer exists", file->path);
	}
	command_line_release(&line);
	return status;
}
