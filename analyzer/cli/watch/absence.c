#include "cli/watch/absence.h"

#include "base/text.h"
#include "cli/command.h"
#include "cli/watch/tail.h"
#include "output/text/shell_word.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define NO_BUILD "no build is running"

/* Ends the message with a command for the user to copy. */
static int suggest(struct error *err, const char *command, const char *path)
{
	struct buffer line = { 0 };

	buffer_format(&line, "%s: phasetrace %s ", err->message, command);
	shell_word_add(&line, path);
	fail(err, "%s", line.data);
	buffer_release(&line);
	return -1;
}

int explain_killed(const char *destination, struct error *err)
{
	struct stat file;

	if (stat(destination, &file) < 0)
		return fail(err, "the build's launcher was killed");
	if (file.st_size == 0)
		return fail(err,
		            "%s is empty; if its launcher was killed, the "
		            "records are in ${TMPDIR:-/tmp}/phasetrace-%u",
		            destination, geteuid());
	fail(err, "the build's launcher was killed, and its jobs may still be "
	          "running. To see what was recorded");
	return suggest(err, "report", destination);
}

/* We see only processes of our own user, on this host, in this namespace. */
static bool is_out_of_sight(const struct trace_tail *tail,
                            const struct stat *file)
{
	struct utsname system = { 0 };

	uname(&system);
	return !text_equal(tail->heading->host, system.nodename) ||
	       !tail->shares_our_pids ||
	       (geteuid() != 0 && file->st_uid != geteuid());
}

static int explain_trace(const char *path, const struct stat *file,
                         struct trace_tail *tail, struct error *err)
{
	if (tail_read(tail, err) < 0)
		return -1;
	if (!tail->heading)
		return fail(err,
		            NO_BUILD
		            ": %s was not recorded by `phasetrace run`",
		            path);
	if (tail->ended) {
		fail(err, NO_BUILD "; the last one has ended. To see it");
		return suggest(err, "report", path);
	}
	if (is_out_of_sight(tail, file))
		return fail(
			err,
			"%s is unfinished, but was started by another user, "
			"or on another host or container: run watch there",
			path);
	explain_killed(path, err);
	return fail_within(err, NO_BUILD " under phasetrace");
}

int explain_absence(const char *file, const char *elsewhere, struct error *err)
{
	const char *path = file ?: DEFAULT_TRACE;
	struct stat status;

	if (stat(path, &status) < 0) {
		if (file || errno != ENOENT)
			return fail_errno(err, NO_BUILD ": %s", path);
		if (!*elsewhere)
			return fail(err,
			            NO_BUILD ". Start one with: phasetrace "
			                     "run -- COMMAND");
		fail(err,
		     NO_BUILD " in this directory. To watch one elsewhere");
		return suggest(err, "watch", elsewhere);
	}
	if (!S_ISREG(status.st_mode))
		return fail(err, "%s is not a trace file", path);
	if (status.st_size == 0) {
		explain_killed(path, err);
		return fail_within(err, NO_BUILD);
	}

	struct trace_tail tail = { .path = path,
		                   .fd = open(path, O_RDONLY | O_CLOEXEC) };
	if (tail.fd < 0)
		return fail_errno(err, "%s", path);
	explain_trace(path, &status, &tail, err);
	tail_close(&tail);
	return -1;
}
