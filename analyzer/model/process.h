#ifndef PT_MODEL_PROCESS_H
#define PT_MODEL_PROCESS_H

#include "base/map.h"
#include "base/measure.h"
#include "model/role.h"

/*
 * Why a process is opaque, that is, why the library could not run in it.
 */
enum opaque_cause {
	OPAQUE_UNKNOWN,
	OPAQUE_STATIC,
	OPAQUE_PRIVILEGED,
	OPAQUE_FOREIGN,
	OPAQUE_UNREACHABLE,
	OPAQUE_NO_ROOM,
	OPAQUE_ELSEWHERE,
	OPAQUE_SHUT_OUT,
};

/*
 * Fields that few processes have, kept apart to keep struct process small.
 */
struct process_extra {
	const char *const *spawn_stack; /* function names, innermost first */
	/* The run's counter, at the image's start and end. */
	int64_t counter_start;
	int64_t counter_end;
	int64_t stopped_ns; /* by a signal, as far as we saw */
	/* A linker's output, or 0. Its debug sections may be UNKNOWN. */
	int64_t output_bytes;
	int64_t debug_bytes;
};

/*
 * One program image: an exec ends it and starts another with the same pid. Its
 * id is its index in the run. Numbers may be UNKNOWN, except start_ns and
 * end_ns. Strings may be NULL, and are interned in the run. Lists of strings
 * are never NULL, and end with NULL.
 */
struct process {
	/* A parent has a lower id. In a trace, ids are in order of start. */
	uint32_t parent;
	uint32_t first_child;
	uint32_t next_sibling;
	uint32_t successor; /* the child that replaced it by exec, or NONE */

	const char *host;
	const char *exe;
	const char *invoked; /* the path given to exec, so a script's path */
	const char *cwd;
	const char *const *argv;
	const char *const *args; /* argv with its response files expanded */

	/* Derived by classify_run(), unless the reader knew them. */
	const char *tool;
	const char *unit;

	int64_t start_ns;
	int64_t end_ns;
	int64_t cpu_ns; /* user and system, of this image alone */
	int64_t user_ns;
	int64_t cpu_wait_ns; /* ready to run, but with no CPU; of all threads */
	int64_t max_rss_bytes;
	int64_t anonymous_bytes;        /* when it ended */
	int64_t file_bytes;             /* the rest of its RSS when it ended */
	int64_t parent_rss_bytes;       /* at the spawn */
	int64_t parent_anonymous_bytes; /* at the spawn */
	int64_t parent_rss_end_bytes;   /* at the reap */
	struct process_extra *extra;    /* or NULL */

	int32_t pid;          /* in its own namespace, or 0 */
	int16_t exit_code;    /* or -1 */
	uint8_t signal;       /* that killed it, or 0 */
	uint8_t role;         /* an enum role */
	uint8_t opaque_cause; /* an enum opaque_cause */

	bool forked : 1;   /* has its parent's exe, argv and tool */
	bool in_place : 1; /* it replaced its parent by exec */
	bool opaque : 1;
	bool unfinished : 1; /* no exit seen; end_ns is the run's last event */
	bool orphan : 1;     /* outlived its parent, or was never waited for */
	bool rss_is_bound : 1; /* the true peak is at most max_rss_bytes */
	bool approximate : 1;  /* its start or end is an estimate */
	bool notes_files : 1;  /* it was traced with --files */
	bool cargo_links : 1;  /* in a build script that has a `links` key */
	bool truncated : 1;    /* the end of argv was not recorded */
};

/*
 * The initial value of a process: no relatives, strings or measurements.
 */
extern const struct process blank_process;

static inline int64_t process_wall_ns(const struct process *process)
{
	return process->end_ns - process->start_ns;
}

static inline int64_t process_stopped_ns(const struct process *process)
{
	return process->extra ? process->extra->stopped_ns : 0;
}

#endif
