#ifndef PT_FORMAT_LAUNCH_RECORDS_H
#define PT_FORMAT_LAUNCH_RECORDS_H

/*
 * What `phasetrace run` adds. It stamps these with a random id of its own, as
 * it does the SPAWN of its command and the REAPs of that command and of the
 * orphans it adopts. Pids are those of its namespace.
 */

#include "format/process_records.h"

/*
 * Opens a run: the records up to the next RUN_BEGIN belong to it. Its time is
 * that of the command's SPAWN. Then: the host's name, the directory, the argv.
 */
struct PT_PACKED pt_run_begin {
	struct pt_stamp stamp;
	uint64_t unix_ns;
	uint64_t pid_namespace;
	uint32_t pid; /* the launcher's */
	uint32_t cores;
};

/* The ids in a valid TRACEPARENT. The trace id's high half comes first. */
struct PT_PACKED pt_trace_parent {
	struct pt_stamp stamp;
	uint64_t trace_id[2];
	uint64_t span_id;
};

/* Follows the RUN_BEGIN. Then: the text of --label, or "". */
struct PT_PACKED pt_run_label {
	struct pt_stamp stamp;
	uint32_t uid; /* the launcher's effective user */
};

/* Stamped with the time at which the command ended. */
struct PT_PACKED pt_run_end {
	struct pt_stamp stamp;
	/* The kernel's total: all that was reaped, and orphans still alive. */
	uint64_t cpu_ns;
	uint32_t status; /* as from waitpid */
};

/*
 * The sampler found a new process, or a new program in a process. The reader
 * ignores this record if the image wrote a START. Then: the resolved file, the
 * directory, the argv; or nothing for a fork.
 */
struct PT_PACKED pt_sampled_process {
	struct pt_stamp stamp;
	uint64_t born_ns; /* when the process started, estimated */
	/* If not 0, the record only gives this traced image's outer pid. */
	uint64_t image;
	uint32_t pid;
	uint32_t parent_pid;
};

/* Follows the SAMPLED_PROCESS of a process that cannot write to the trace. */
struct PT_PACKED pt_shut_out {
	struct pt_stamp stamp;
	uint32_t pid;
};

enum pt_sample_flag {
	PT_GONE = 1 << 0, /* it has ended; the values are not set */
};

/* A value that was not read has all its bits set. */
struct PT_PACKED pt_sample {
	uint32_t pid;
	uint32_t
		anonymous_kib; /* with shmem; shared pages count once overall */
	uint32_t peak_rss_kib;
	uint32_t children_ms; /* CPU of the descendants that it reaped */
	uint64_t cpu_ns;      /* its own, earlier images included */
	uint8_t flags;
};

/* One scan of the sampler. Then: a pt_sample for each process that changed. */
struct PT_PACKED pt_samples {
	struct pt_stamp stamp;
};

/* Then: a sentence for the report on something that was not seen, or "". */
struct PT_PACKED pt_note {
	struct pt_stamp stamp;
};

#endif
