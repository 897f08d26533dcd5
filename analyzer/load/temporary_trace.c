#include "load/temporary_trace.h"

#include "base/clock.h"
#include "base/text.h"
#include "format/process_records.h"
#include "trace/reader.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* As the library's root names it. */
#define NAME_PATTERN "phasetrace-????????????????.data"

/* The root's START is among a trace's first records. */
enum {
	MAX_RECORDS = 4
};

struct trace_search {
	const char *cwd;
	struct buffer *best;
	int64_t newest_ns;
};

static bool starts_in(struct record start, const char *dir)
{
	struct bytes rest =
		bytes_after((struct bytes){ start.body, start.size },
	                    sizeof(struct pt_start));
	struct pool strings = { 0 };

	take_string(&strings, &rest); /* the resolved file */
	take_string(&strings, &rest); /* the path given to exec */

	bool same = text_equal(take_string(&strings, &rest), dir);
	pool_release(&strings);
	return same;
}

static bool was_started_in(const char *path, const char *dir)
{
	struct error ignored;
	struct record_reader reader = { .in = input_open(path, &ignored) };
	struct record record;
	bool same = false;

	for (int i = 0; reader.in && i < MAX_RECORDS &&
	                record_reader_next(&reader, &record, &ignored) > 0;
	     i++) {
		if (record.kind == PT_START &&
		    record.size >= sizeof(struct pt_start)) {
			same = starts_in(record, dir);
			break;
		}
	}
	input_close(reader.in);
	return same;
}

static void search_dir(struct trace_search *search, const char *dir)
{
	DIR *stream = opendir(dir);
	struct buffer path = { 0 };
	struct stat file;

	if (!stream)
		return;
	for (const struct dirent *entry; (entry = readdir(stream));) {
		if (fnmatch(NAME_PATTERN, entry->d_name, 0) != 0)
			continue;
		buffer_truncate(&path, 0);
		buffer_format(&path, "%s%s%s", dir,
		              text_ends(dir, "/") ? "" : "/", entry->d_name);
		if (lstat(path.data, &file) == 0 && S_ISREG(file.st_mode) &&
		    file.st_uid == geteuid() &&
		    clock_ns(file.st_mtim) > search->newest_ns &&
		    was_started_in(path.data, search->cwd)) {
			search->newest_ns = clock_ns(file.st_mtim);
			buffer_truncate(search->best, 0);
			buffer_add_text(search->best, path.data);
		}
	}
	buffer_release(&path);
	closedir(stream);
}

bool find_temporary_trace(struct buffer *path, int64_t since_ns)
{
	const char *dir = getenv("TMPDIR");
	char *cwd = getcwd(NULL, 0);
	struct trace_search search = { cwd, path, since_ns };

	if (!cwd)
		return false;
	if (!dir || *dir != '/' || access(dir, W_OK | X_OK) < 0)
		dir = "/tmp";
	search_dir(&search, dir);
	free(cwd);
	return search.newest_ns != since_ns;
}
