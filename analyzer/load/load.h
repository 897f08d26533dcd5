#ifndef PT_LOAD_LOAD_H
#define PT_LOAD_LOAD_H

/*
 * Reads the files that a user names, recognising each by its content. In the
 * runs that result, processes are classified, attachments imported and phases
 * nested. load_merged() also resolves the paths of includes. Warnings and
 * progress go to stderr. A run or a profile that is given twice, or as a copy,
 * counts once.
 */

#include "base/error.h"
#include "model/classify/classify.h"

struct load_request {
	const char *const *paths; /* files, directories, or "-" */
	size_t count;
	const struct role_rules *rules; /* or NULL */
	/* A very large trace may have its shortest phases replaced by sums. */
	bool totals_suffice;
	/* If set, it may read a classified run's build tree in our place. */
	struct run_sink tree_reader;
};

/*
 * Hands every run of every file to `sink`, in order, one at a time. A directory
 * is one run. Returns 0, or -1 with `err` filled.
 */
int load_each(const struct load_request *request, struct run_sink sink,
              struct error *err);

/*
 * Merges the files into one run. From a file with several runs it takes the run
 * with the median wall time. `runs`, unless NULL, gets the largest number of
 * runs in any file. Returns NULL and fills `err` on failure.
 */
struct run *load_merged(const struct load_request *request, size_t *runs,
                        struct error *err);

#endif
