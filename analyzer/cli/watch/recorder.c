#include "cli/watch/recorder.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/watch/absence.h"
#include "format/record.h"
#include "launch/trace_file/destination.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* After `run & watch`, the launcher may need a moment to open its trace. */
#define RETRY_NS (200 * MILLISECOND)

enum {
	TRIES = 4,
	NAME_SIZE = 64,
};

/* How well a launcher suits the request; the best is last. */
enum suitability {
	UNSUITED,
	STARTED_BELOW,
	STARTED_HERE,
	WRITES_THE_FILE,
};

struct recorder_search {
	struct proc *proc;
	const char *file; /* or NULL */
	char *cwd;
	char own_name[NAME_SIZE];

	struct recorder best;
	enum suitability suitability;
	size_t suited;
	char elsewhere[PATH_MAX]; /* the trace of an unsuited launcher */
};

/* A file that it inherited would have been closed by exec under O_CLOEXEC. */
static bool opened_to_write(struct proc *proc, pid_t pid, int fd)
{
	char name[NAME_SIZE];

	snprintf(name, sizeof name, "fdinfo/%d", fd);
	proc_read(proc, pid, name);

	const char *line = strstr(buffer_text(&proc->text), "flags:");
	long flags = line ? strtol(line + strlen("flags:"), NULL, 8) : 0;
	return (flags & O_CLOEXEC) && (flags & O_ACCMODE) != O_RDONLY;
}

static bool begins_a_run(int fd)
{
	struct pt_header header;

	return pread(fd, &header, sizeof header, 0) == sizeof header &&
	       memcmp(header.magic, PT_MAGIC, PT_MAGIC_SIZE) == 0 &&
	       pt_header_kind(&header) == PT_RUN_BEGIN;
}

static void set_destination(struct recorder *recorder, int dir,
                            const char *name, const struct stat *file)
{
	static const char mark[] = " (deleted)";
	char *path = recorder->destination;
	ssize_t size = readlinkat(dir, name, path, PATH_MAX - 1);

	path[MAX(size, 0)] = '\0';
	if (file->st_nlink == 0 && text_ends(path, mark))
		path[strlen(path) - strlen(mark)] = '\0';
}

/* A launcher opens its destination, and then any file that it stages in. */
static void read_open_files(struct recorder *recorder, struct proc *proc)
{
	char path[NAME_SIZE];

	snprintf(path, sizeof path, "/proc/%d/fd", recorder->pid);

	DIR *files = opendir(path);
	if (!files)
		return;
	for (const struct dirent *entry; (entry = readdir(files));) {
		const char *name = entry->d_name;
		struct stat file;

		if (*name == '.' ||
		    !opened_to_write(proc, recorder->pid,
		                     (int)strtol(name, NULL, 10)) ||
		    fstatat(dirfd(files), name, &file, 0) < 0 ||
		    !S_ISREG(file.st_mode))
			continue;
		if (!*recorder->destination)
			set_destination(recorder, dirfd(files), name, &file);

		int fd = openat(dirfd(files), name, O_RDONLY | O_CLOEXEC);
		if (fd >= 0 && recorder->trace < 0 && begins_a_run(fd))
			recorder->trace = fd;
		else if (fd >= 0)
			close(fd);
	}
	closedir(files);
}

static bool writes(const struct recorder *recorder, const char *file,
                   const char *cwd)
{
	struct buffer absolute = { 0 };
	char real[PATH_MAX];
	const char *path =
		realpath(file, real) ?: path_resolve(&absolute, cwd, file);
	bool same = text_equal(path, recorder->destination) ||
	            path_is_file(path, recorder->trace);

	buffer_release(&absolute);
	return same;
}

static enum suitability suitability_of(const struct recorder_search *search,
                                       const struct recorder *recorder)
{
	if (writes(recorder, search->file ?: DEFAULT_TRACE, search->cwd))
		return WRITES_THE_FILE;
	if (search->file || !proc_read_link(search->proc, recorder->pid, "cwd"))
		return UNSUITED;

	const char *dir = buffer_text(&search->proc->text);
	if (text_equal(dir, search->cwd))
		return STARTED_HERE;
	return path_below(dir, search->cwd) ? STARTED_BELOW : UNSUITED;
}

static bool is_phasetrace(const struct recorder_search *search, pid_t pid)
{
	if (!proc_read(search->proc, pid, "comm"))
		return false;

	const char *name = buffer_text(&search->proc->text);
	return text_starts(name, "phasetrace") ||
	       text_starts(name, search->own_name);
}

/* Of two that suit equally, the newer wins. */
static void consider(struct recorder_search *search, pid_t pid)
{
	struct recorder found = { .pid = pid, .trace = -1 };
	struct proc_entry entry = { .pid = pid };
	struct proc_stat stat;

	/* The launcher's own forks have its files too. */
	if (!is_phasetrace(search, pid) ||
	    !proc_stat(search->proc, &entry, &stat) || stat.forked)
		return;
	found.born_ns = stat.born_ns;
	read_open_files(&found, search->proc);
	if (found.trace < 0)
		return;

	enum suitability suitability = suitability_of(search, &found);
	int order = COMPARE(suitability, search->suitability)
	                    ?: COMPARE(found.born_ns, search->best.born_ns);
	search->suited += suitability != UNSUITED;
	if (suitability == UNSUITED)
		memcpy(search->elsewhere, found.destination, PATH_MAX);
	if (suitability == UNSUITED || order < 0) {
		close(found.trace);
		return;
	}
	if (search->suitability != UNSUITED)
		close(search->best.trace);
	search->best = found;
	search->suitability = suitability;
}

static void search_processes(struct recorder_search *search)
{
	DIR *processes = opendir("/proc");

	if (!processes)
		return;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
		if (pid > 0)
			consider(search, pid);
	}
	closedir(processes);
}

int recorder_find(struct recorder *recorder, struct proc *proc,
                  const char *file, struct error *err)
{
	struct recorder_search search = { .proc = proc,
		                          .file = file,
		                          .cwd = getcwd(NULL, 0) };
	struct timespec pause = clock_span(RETRY_NS);

	prctl(PR_GET_NAME, search.own_name);
	search_processes(&search);
	for (int tries = 1; tries < TRIES && !search.suited; tries++) {
		nanosleep(&pause, NULL);
		search_processes(&search);
	}
	free(search.cwd);
	if (!search.suited)
		return explain_absence(file, search.elsewhere, err);
	*recorder = search.best;
	recorder->others = search.suited - 1;
	return 0;
}

bool recorder_is_alive(const struct recorder *recorder, struct proc *proc)
{
	struct proc_entry entry = { .pid = recorder->pid };
	struct proc_stat stat;

	return proc_stat(proc, &entry, &stat) && !stat.ended &&
	       stat.born_ns == recorder->born_ns;
}
