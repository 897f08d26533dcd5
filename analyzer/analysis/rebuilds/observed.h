#ifndef PT_ANALYSIS_REBUILDS_OBSERVED_H
#define PT_ANALYSIS_REBUILDS_OBSERVED_H

/* The observed graph: which files each step really read and wrote. */

#include "analysis/graph/steps.h"
#include "model/merge.h"

struct observed_file {
	const char *path;
	/* Its modification time before the build changed it, or UNKNOWN. */
	int64_t old_modified_ns;
	uint64_t old_hash; /* or 0 */
	uint64_t new_hash;
	/* The last step to write it and that step's process, or NONE. */
	uint32_t writer;
	uint32_t writing_process;
	uint32_t next_output;  /* of the same writer, or NONE */
	struct id_range reads; /* in `reads` */
	bool written : 1;      /* by a step or by a build tool */
	bool shared : 1;       /* it has several writers, as a log has */
	bool cached : 1;       /* in a cache, so it counts as shared */
	bool removed : 1;      /* and not written again */
	bool empty : 1;        /* after it was written */
};

/* A step read a file. There is one for each such pair. */
struct observed_read {
	uint32_t file;
	uint32_t step;
	uint32_t next_of_step; /* or NONE */
	int64_t modified_ns;
	bool alias;
};

struct observed_step {
	int64_t cpu_ns;
	uint32_t first_read; /* or NONE */
	uint32_t first_output;
	bool blind : 1; /* one of its processes did not record all its files */
	bool compiles : 1;
	bool runs_tools : 1; /* a compiler, a linker or the like */
};

/* A zeroed one stands for a run that was recorded without --files. */
struct observed {
	VECTOR(struct observed_file) files;
	VECTOR(struct observed_read) reads; /* in order of file */
	struct observed_step *steps;        /* by node */
};

struct observed observed_of(const struct run *run,
                            const struct step_graph *graph);

void observed_release(struct observed *observed);

/* The other step whose output the read saw, or NONE. */
uint32_t read_source(const struct observed *observed,
                     const struct observed_read *read);

#define FOR_EACH_READ_BY(read, observed, step)                                 \
	for (uint32_t read = (observed)->steps[step].first_read; read != NONE; \
	     read = (observed)->reads.items[read].next_of_step)

#define FOR_EACH_OUTPUT(file, observed, step)                                  \
	for (uint32_t file = (observed)->steps[step].first_output;             \
	     file != NONE; file = (observed)->files.items[file].next_output)

#endif
