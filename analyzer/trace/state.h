#ifndef PT_TRACE_STATE_H
#define PT_TRACE_STATE_H

/*
 * What the records of one run say, on its way to the model. Records arrive in
 * any order, and any of them may be missing. So they are first collected, then
 * replayed in order of time to build the tree, and then the values are
 * settled. Until the last step times are the trace's own.
 */

#include "base/buffer.h"
#include "base/sort.h"
#include "format/launch_records.h"
#include "model/run.h"
#include "trace/inner.h"
#include "trace/reader.h"

/* The kernel's counts for one pid, which carry across exec. */
struct cpu_counts {
	int64_t user_ns;
	int64_t system_ns;
	int64_t children_ns;
};

enum witness {
	WITNESS_NONE,    /* only named by some record; not in the tree */
	WITNESS_ITSELF,  /* it wrote its START */
	WITNESS_PARENT,  /* its starter did */
	WITNESS_SAMPLER, /* it was sighted */
	WITNESS_SPAWN, /* a child was started, and nothing tells what it ran */
};

/*
 * Goes with the run's process of the same index, which holds the strings, and
 * in `end_ns` for now the time of the START.
 */
struct image {
	uint64_t id;
	uint64_t parent_id; /* 0 if it was told none */
	int64_t end_ns;     /* of its last END, or UNKNOWN */
	struct cpu_counts at_end;
	uint32_t life;   /* NONE until it is in the tree */
	uint32_t origin; /* or NONE */
	uint32_t watch;  /* or NONE */
	uint32_t heir; /* the image that tells the same story better, or NONE */
	uint8_t witness;
	uint8_t ending;
	bool has_children;
};

/* One pid from its spawn to its reap: a chain of images. */
struct life {
	uint64_t parent_id; /* as its SPAWN says, or 0 */
	int64_t start_ns;
	const char *command; /* for a shell of system or popen */
	uint32_t parent;     /* an image, or NONE */
	uint32_t first;      /* NONE while nothing tells what it runs */
	uint32_t last;
	uint32_t space; /* its pid namespace, on its host */
	uint32_t child; /* as in its SPAWN, or its pid */
	uint32_t reap;  /* or NONE */
	uint32_t next_waiting;
	uint32_t parent_rss_kib;
	uint32_t parent_anonymous_kib;
	uint8_t method;
	bool spawned;  /* a SPAWN tells of it */
	bool expected; /* in the tree already, though its image may not be */
	bool parent_is_absent; /* it names one that has no START in the trace */
};

/* The sampler's latest values for an image. */
struct watch {
	int64_t cpu_ns;
	int64_t children_ns;
	int64_t peak_rss_bytes;
	int64_t gone_ns;
};

struct origin {
	struct pt_origin record;
	const char *host;
};

struct sighting {
	struct pt_sighting record;
	uint32_t image; /* holds its strings */
};

/* The strings of the latest START, as recorded and as taken. */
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
	EVENT_SIGHTING,
	EVENT_SAMPLE,
	EVENT_REAP,
	EVENT_KINDS = 8,
};

struct evidence {
	struct run *run;
	struct arena arena;
	size_t record_count;
	int64_t last_sign_ns;

	struct pt_run_begin begin; /* if the run is `launched` */
	struct pt_run_end end;
	bool has_end;
	uint32_t command; /* the life that the launcher started, or NONE */

	VECTOR(struct keyed) events; /* by time * EVENT_KINDS + kind */
	VECTOR(struct image) images;
	VECTOR(struct life) lives;
	VECTOR(struct origin) origins;
	VECTOR(struct pt_reap) reaps;
	VECTOR(struct sighting) sightings;
	VECTOR(struct pt_sample) samples;
	VECTOR(struct watch) watches;
	VECTOR(const char *) response_files;
	VECTOR(struct keyed) superseded; /* images, by their ids */
	VECTOR(struct inner_record) inner;
	VECTOR(const char *) words; /* scratch */
	struct last_program last_program;

	struct map images_by_id;
	struct map lives_by_spawn; /* by pt_child_id() */
	struct map responses;      /* by response_key() */
	struct map cancelled;      /* by stamp_key() */
};

/* Starts on a run of the file `source`. */
void evidence_start(struct evidence *evidence, const char *source);

/* Releases all but the run. */
void evidence_release(struct evidence *evidence);

/* Both return the new item's index. They move their vectors. */
uint32_t evidence_add_image(struct evidence *evidence, enum witness witness);
uint32_t evidence_add_life(struct evidence *evidence, int64_t start_ns);

/* Returns false, having taken nothing, for a body that is malformed. */
bool evidence_collect(struct evidence *evidence, struct record record);

/* Puts the images into lives, and gives each life its parent and its reap. */
void evidence_replay(struct evidence *evidence);

/* Leaves in the run the processes of the tree, in order, with their values. */
void evidence_settle(struct evidence *evidence);

static inline struct image *image_at(const struct evidence *evidence,
                                     uint32_t index)
{
	return &evidence->images.items[index];
}

/* The index of the image that stands for this one in the tree. */
static inline uint32_t heir_of(const struct evidence *evidence, uint32_t index)
{
	while (index != NONE && image_at(evidence, index)->heir != NONE)
		index = image_at(evidence, index)->heir;
	return index;
}

static inline struct process *process_at(const struct evidence *evidence,
                                         uint32_t index)
{
	return &evidence->run->processes.items[index];
}

static inline struct life *life_at(const struct evidence *evidence,
                                   uint32_t index)
{
	return &evidence->lives.items[index];
}

/* A recorded time or duration, within the model's range whatever it was. */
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
