#ifndef PT_TRACE_STATE_H
#define PT_TRACE_STATE_H

/*
 * The reader's state for one run. Records arrive in any order, and any may be
 * missing, so a run is read in three passes:
 *
 * 1. collect.c decodes each record by itself.
 * 2. replay.c goes through them in time order, and builds the process tree.
 * 3. resolve.c picks each value from its best source, and fills the model.
 *
 * An image is one program in one pid, from exec to exec. START, END, SPAWN and
 * the like are the records of format/process_records.h. Times are absolute
 * until the last pass makes them relative to the start of the run.
 */

#include "base/buffer.h"
#include "base/sort.h"
#include "format/launch_records.h"
#include "format/machine_records.h"
#include "model/run.h"
#include "trace/phases/phase_records.h"
#include "trace/reader.h"

/* The kernel's counts for one pid, which carry across exec. */
struct cpu_counts {
	int64_t user_ns;
	int64_t system_ns;
	int64_t children_ns;
};

/* Who told us about an image. */
enum image_source {
	SOURCE_NONE,    /* mentioned, but has no START; not in the tree */
	SOURCE_SELF,    /* it wrote its own START */
	SOURCE_PARENT,  /* its parent wrote its START */
	SOURCE_SAMPLER, /* the sampler found it */
	SOURCE_SPAWN,   /* known only from a SPAWN or an exec */
};

/*
 * Extends the run's process of the same index. Until the last pass, that
 * process's `end_ns` holds the time stamp of the START.
 */
struct image {
	uint64_t id;
	uint64_t parent_id; /* 0 if it got no handoff */
	int64_t end_ns;     /* of its last END, or UNKNOWN */
	struct cpu_counts at_end;
	struct pt_schedstat threads; /* the fullest reading */
	uint32_t shmem_kib;          /* at its END */
	uint32_t lifetime;           /* NONE until it is in the tree */
	uint32_t origin;             /* or NONE */
	uint32_t latest;             /* in `latest_samples`, or NONE */
	uint32_t superseded_by;      /* a better record of it, or NONE */
	uint8_t source;
	uint8_t ending;
	bool has_children;
};

/* One pid from its spawn to its reap: a chain of images. */
struct pid_lifetime {
	uint64_t parent_id; /* as its SPAWN says, or 0 */
	int64_t start_ns;
	const char *command; /* for a shell of system or popen */
	uint32_t parent;     /* an image, or NONE */
	uint32_t first;      /* its first image, or NONE */
	uint32_t last;
	uint32_t pidns;        /* its pid namespace, on its host */
	uint32_t child;        /* as in its SPAWN, or its pid */
	uint32_t reap;         /* or NONE */
	uint32_t next_waiting; /* in a `shells` or `parentless` list */
	uint32_t parent_rss_kib;
	uint32_t parent_anonymous_kib;
	uint8_t method;
	bool spawned;          /* it has a SPAWN record */
	bool in_tree;          /* even if it has no image yet */
	bool parent_is_absent; /* its parent has no START in the trace */
};

/* The sampler's latest values for an image. */
struct latest_sample {
	int64_t cpu_ns;
	int64_t children_ns;
	int64_t peak_rss_bytes;
	int64_t gone_ns;
	int64_t stopped_ns; /* with its pid's earlier images */
};

static const struct latest_sample unsampled = { UNKNOWN, UNKNOWN, UNKNOWN,
	                                        UNKNOWN, 0 };

struct origin_record {
	struct pt_origin record;
	const char *host;
};

struct sampled_process {
	struct pt_sampled_process record;
	uint32_t image; /* holds its strings */
};

/* The strings of the latest START, raw and decoded. */
struct last_program {
	struct buffer recorded;
	const char *exe;
	const char *invoked;
	const char *cwd;
	const char *const *argv;
};

/* The order of the kinds breaks ties between events at the same time. */
enum event_kind {
	EVENT_SPAWN,
	EVENT_START,
	EVENT_SAMPLED_PROCESS,
	EVENT_SAMPLE,
	EVENT_WAIT_SAMPLE,
	EVENT_REAP,
	EVENT_KINDS = 8,
};

struct trace_state {
	struct run *run;
	struct arena arena;
	size_t record_count;
	int64_t last_record_ns;
	bool totals_suffice; /* see trace_load() */

	struct pt_run_begin begin; /* if the run is `launched` */
	struct pt_run_end end;
	bool has_end;
	uint32_t command; /* the lifetime of `run`'s command, or NONE */

	VECTOR(struct keyed) events; /* by time * EVENT_KINDS + kind */
	VECTOR(struct image) images;
	VECTOR(struct pid_lifetime) lifetimes;
	VECTOR(struct origin_record) origins;
	VECTOR(struct pt_reap) reaps;
	VECTOR(struct sampled_process) sampled_processes;
	VECTOR(struct pt_sample) samples;
	VECTOR(struct pt_wait_sample) wait_samples;
	VECTOR(struct pt_machine) machines;
	VECTOR(struct pt_job_stop) job_stops;
	VECTOR(struct latest_sample) latest_samples;
	VECTOR(const char *) response_files;
	VECTOR(struct keyed) superseded; /* images, by their ids */
	VECTOR(struct raw_record) phase_records;
	VECTOR(struct raw_record) graph_records;
	VECTOR(struct raw_record) file_records;
	VECTOR(const char *) words; /* scratch */
	struct last_program last_program;

	struct map images_by_id;
	struct map by_spawn;  /* by pt_child_id() */
	struct map responses; /* by response_key() */
	struct map cancelled; /* by stamp_key() */
};

/* Starts a new run, read from the file at `path`. */
void state_init(struct trace_state *state, const char *path);

/* Releases all but the run. */
void state_release(struct trace_state *state);

/* Both return the new item's index, and invalidate pointers to the others. */
uint32_t state_add_image(struct trace_state *state, enum image_source source);
uint32_t state_add_lifetime(struct trace_state *state, int64_t start_ns);

/* Pass 1. Returns false, and changes nothing, if the record is malformed. */
bool collect_record(struct trace_state *state, struct record record);

/* Pass 2. Groups images into lifetimes, and finds their parents and REAPs. */
void replay_events(struct trace_state *state);

/* Pass 3. Sorts the run's processes and fills in their measurements. */
void resolve_run(struct trace_state *state);

static inline struct image *image_at(const struct trace_state *state,
                                     uint32_t index)
{
	return &state->images.items[index];
}

/* Follows `superseded_by` to the image that is in the tree. Accepts NONE. */
static inline uint32_t final_image(const struct trace_state *state,
                                   uint32_t index)
{
	while (index != NONE && image_at(state, index)->superseded_by != NONE)
		index = image_at(state, index)->superseded_by;
	return index;
}

static inline struct process *process_at(const struct trace_state *state,
                                         uint32_t index)
{
	return &state->run->processes.items[index];
}

static inline struct pid_lifetime *lifetime_at(const struct trace_state *state,
                                               uint32_t index)
{
	return &state->lifetimes.items[index];
}

/* The image's ORIGIN record, or NULL. */
static inline const struct origin_record *
origin_of(const struct trace_state *state, uint32_t image)
{
	uint32_t origin = image_at(state, image)->origin;

	return origin == NONE ? NULL : &state->origins.items[origin];
}

static inline const struct latest_sample *
latest_of(const struct trace_state *state, uint32_t image)
{
	uint32_t latest = image_at(state, image)->latest;

	return latest == NONE ? &unsampled
	                      : &state->latest_samples.items[latest];
}

static inline bool is_launcher(const struct trace_state *state, uint64_t id)
{
	return state->run->launched && id == state->begin.stamp.process;
}

/* Clamps a recorded time or duration to the model's range. */
static inline int64_t bounded(uint64_t value)
{
	return (int64_t)MIN(value, (uint64_t)MEASURE_LIMIT);
}

static inline int64_t bytes_of_kib(uint32_t kib)
{
	return kib == PT_UNKNOWN ? UNKNOWN : (int64_t)kib * 1024;
}

static inline uint64_t stamp_key(uint64_t process, int64_t time_ns)
{
	return pt_child_id(process, (uint64_t)time_ns);
}

#endif
