#ifndef PT_MODEL_RUN_H
#define PT_MODEL_RUN_H

/* One execution of a build. Readers fill it, and analyses read it. */

#include "base/pool.h"
#include "base/vector.h"
#include "model/definitions.h"
#include "model/file_access.h"
#include "model/hints.h"
#include "model/includes.h"
#include "model/machine.h"
#include "model/phase.h"
#include "model/process.h"
#include "model/targets.h"

/* A process's anonymous and shared memory, until its next sample. */
struct memory_sample {
	int64_t time_ns;
	int64_t bytes;
	uint32_t process;
};

/* A compiler's own profile that a preset stored in the trace. */
struct attachment {
	uint32_t process;
	const char *data;
	size_t size;
};

/* The OpenTelemetry span that a run belongs to. Its `span_id` is 0 if none. */
struct trace_parent {
	uint64_t trace_id[2];
	uint64_t span_id;
};

/* Times count from the start of the run. Values may be UNKNOWN. */
struct run {
	struct pool strings;
	struct arena arena; /* lists and details */

	const char *source; /* the file that it came from */
	const char *host;
	const char *cwd;
	const char *label;          /* from `run --label`, or NULL */
	const char *const *command; /* ends with NULL; never NULL */
	const char *counter;        /* what counter values count, or NULL */

	/* When the run started, on the clocks that profiles use. */
	int64_t unix_ns;
	int64_t monotonic_ns;

	int64_t wall_ns;
	int64_t cpu_ns; /* the kernel's total, with untraced processes */
	int64_t damaged_bytes;
	int64_t uid; /* of the user who launched it */
	struct machine machine;
	struct trace_parent trace_parent;
	int cores;     /* or 0 */
	int exit_code; /* or -1 */
	int signal;    /* or 0 */

	bool traced;       /* some of it comes from a trace */
	bool launched;     /* by `phasetrace run` */
	bool unfinished;   /* its launcher was killed, or is still running */
	bool unrelated;    /* merged from the traces of separate builds */
	bool seeks_phases; /* it was recorded with --phases */
	bool tree_read;    /* it has what its build tree showed */

	/* By process, its id in the trace. NULL unless it is one trace's run.
	 */
	const uint64_t *image_ids;

	VECTOR(struct process) processes;
	VECTOR(struct thread) threads;
	VECTOR(struct phase) phases;
	VECTOR(struct include) includes;
	VECTOR(struct file_access) file_accesses;
	VECTOR(struct target) targets;
	VECTOR(struct prerequisite) prerequisites;
	VECTOR(struct job) jobs;
	VECTOR(struct hint) hints;      /* in order of process */
	struct definitions definitions; /* of phases that became sums */
	VECTOR(struct gc_pause) gc_pauses;
	VECTOR(struct marker) markers;
	VECTOR(struct memory_sample) samples; /* in order of time */
	VECTOR(struct attachment) attachments;
	VECTOR(struct template_place) template_places; /* of the attachments */
	VECTOR(const char *) notes; /* warnings about missing data */
};

/* Receives each run that a reader completes, and owns it from then on. */
struct run_sink {
	void (*take)(struct run *run, void *context);
	void *context;
};

/* The empty list of strings. */
extern const char *const no_strings[];

/* Release the result with run_free(). */
struct run *run_new(const char *source);

/* Accepts NULL. */
void run_free(struct run *run);

/* Returns interned copies, in a NULL-terminated list that the run owns. */
const char *const *run_strings(struct run *run, const char *const *strings,
                               size_t count);

/* Adds a sentence, unless the run has the same one. */
PRINTF_LIKE(2) void run_note(struct run *run, const char *format, ...);

/* Returns `process->extra`, and allocates it if it is NULL. */
struct process_extra *run_process_extra(struct run *run, uint32_t process);

/*
 * Derives first_child, next_sibling and successor from `parent` and `in_place`.
 * Parents must precede their children, and siblings be in order of start.
 */
void run_link_processes(struct run *run);

static inline uint32_t process_id(const struct run *run,
                                  const struct process *process)
{
	return (uint32_t)(process - run->processes.items);
}

/* The lesser of the run's cores and its CPU quota, or 0 if unknown. */
static inline double run_usable_cores(const struct run *run)
{
	double quota = (double)run->machine.quota_millicores / 1000;

	return quota > 0 ? MIN(quota, run->cores) : run->cores;
}

/* NULL for NONE. */
static inline struct process *run_process(const struct run *run, uint32_t id)
{
	return id == NONE ? NULL : &run->processes.items[id];
}

/* Loops over the children of a process, including its successor. */
#define FOR_EACH_CHILD(child, run, of)                                         \
	for (struct process *child = run_process(run, (of)->first_child);      \
	     child; child = run_process(run, child->next_sibling))

#endif
