#ifndef PT_LOAD_TREE_TREE_READER_H
#define PT_LOAD_TREE_TREE_READER_H

/*
 * Reads the files that a build left on disk. A trace may come from elsewhere
 * and name any file, so this reads only plain files, within the budget of
 * io/disk_budget.h.
 */

#include "base/buffer.h"
#include "model/run.h"

struct tree_reader {
	const struct run *run; /* its unix_ns is known */
	bool over_budget;
	struct buffer path; /* of the file found last */
};

struct tree_file {
	/* In Unix time. UNKNOWN if the file does not exist. */
	int64_t modified_ns;
	int64_t changed_ns;
	int64_t size;      /* UNKNOWN unless it is a plain file */
	uint64_t identity; /* a file_identity() */
};

/* Looks up `path`, which is relative to `dir` unless it is absolute. */
struct tree_file tree_find(struct tree_reader *tree, const char *dir,
                           const char *path);

/* Reads the file that was found last. Empties `content` if it cannot. */
bool tree_read(struct tree_reader *tree, struct tree_file file,
               struct buffer *content);

/* These compare a file's date with a time in the run, and allow for a tick. */
bool dated_before(const struct tree_reader *tree, int64_t date_ns,
                  int64_t time_ns);
bool dated_after(const struct tree_reader *tree, int64_t date_ns,
                 int64_t time_ns);

#endif
