#ifndef PT_FORMAT_GRAPH_RECORDS_H
#define PT_FORMAT_GRAPH_RECORDS_H

/*
 * The dependency graph that a build tool declared. The library reads make's
 * from its memory, and `run` reads ninja's from its files. TARGET and JOB are
 * stamped with the build tool, and each tool has its own numbers for targets.
 */

#include "format/record.h"

/* The target of a job that belongs to no rule, such as $(shell ...). */
#define PT_NO_TARGET UINT32_MAX

/* Values of `modified_ns` that are not times. */
#define PT_TIME_UNKNOWN 0
#define PT_FILE_MISSING 1

enum pt_target_flag {
	PT_PHONY = 1 << 0,
};

/* A prerequisite is 32 bits: a target's number, above one of these. */
enum pt_prerequisite_kind {
	PT_INPUT,
	PT_ORDER_ONLY,
	PT_MADE_WITH, /* the prerequisite's job also makes this target */
	PT_PREREQUISITE_KINDS = 4,
};

/* Then: its name, and its prerequisites up to the end of the record. */
struct PT_PACKED pt_target {
	struct pt_stamp stamp;
	uint64_t modified_ns; /* in Unix time, before the tool updated it */
	uint32_t number;
	uint8_t flags;
};

enum pt_job_flag {
	/* It updates the tool's own build files, before anything else runs. */
	PT_PREPARES = 1 << 0,
	/* The tool runs one job at a time at any -j, as under .NOTPARALLEL. */
	PT_SERIAL = 1 << 1,
	/* This version of the tool knows the jobserver that uses a FIFO. */
	PT_KNOWS_FIFO = 1 << 2,
	/* The tool ignores its exit status, as make does after a `-`. */
	PT_MAY_FAIL = 1 << 3,
};

/* A child of the tool: the last with this pid to start by the stamp's time. */
struct PT_PACKED pt_job {
	struct pt_stamp stamp;
	uint32_t pid;
	uint32_t target;
	uint32_t pool;       /* a number that the jobs of one pool share */
	uint32_t pool_depth; /* how many of them may run at once; 0 if all */
	uint8_t flags;
};

/*
 * Then: files that a process needs, from its dependency file or importcfg. An
 * untraced process has no id. It is the last with this pid to start by then.
 */
struct PT_PACKED pt_inputs {
	struct pt_stamp stamp;
	uint32_t pid;
};

/* When rustc had written its .rmeta file. */
struct PT_PACKED pt_metadata {
	struct pt_inputs process;
	uint64_t since_start_ns;
	uint32_t threads_percent; /* that its code generation could keep busy */
};

/* The file that a linker wrote. */
struct PT_PACKED pt_output_size {
	struct pt_inputs process;
	uint64_t bytes;
	uint64_t debug_bytes; /* more than `bytes` if unknown */
};

/* The run holds what its build tree showed, so a reader need not look there. */
struct PT_PACKED pt_tree_read {
	struct pt_stamp stamp;
};

#endif
