#ifndef PT_CLI_RELINK_RECORDED_LINK_H
#define PT_CLI_RELINK_RECORDED_LINK_H

/* The link in a trace that is to be run again. */

#include "base/error.h"
#include "model/run.h"

/* Everything belongs to `run`. Release that with run_free(). */
struct recorded_link {
	struct run *run;
	const struct process *command; /* the compiler driver, or the linker */
	const char *linker; /* as for -fuse-ld=, or NULL if unknown */
	const char *output;
};

/*
 * Finds the link that wrote `output`, or for NULL the longest. Refuses a trace
 * that this user did not record on this host, since we will run its command.
 * Returns 0, or -1 with `err` filled.
 */
int recorded_link_load(struct recorded_link *link, const char *path,
                       const char *output, struct error *err);

/*
 * Returns 0, or -1 with `err` saying which input is gone. Call it in the link's
 * directory.
 */
int recorded_link_check_inputs(const struct recorded_link *link,
                               struct error *err);

/* For a link whose inputs are gone. `linkers` ends with NULL. */
void print_compare_command(const struct recorded_link *link,
                           const char *const *linkers);

#endif
