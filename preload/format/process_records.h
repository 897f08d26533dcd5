#ifndef PT_FORMAT_PROCESS_RECORDS_H
#define PT_FORMAT_PROCESS_RECORDS_H

/*
 * The records of a process's start and end. Each has a fixed part, and "Then:"
 * lists the strings that follow it, each ended by a NUL. A parent never uses
 * the same spawn time twice, so its id and that time identify one spawn.
 */

#include "format/record.h"

/* A size in KiB, or a status, that could not be read. */
#define PT_UNKNOWN UINT32_MAX

/* The id of a spawn's child, for as long as the library is not loaded in it. */
static inline uint64_t pt_child_id(uint64_t parent, uint64_t spawn_ns)
{
	return pt_mix(pt_mix(1, parent), spawn_ns);
}

enum pt_start_flag {
	PT_FORKED = 1 << 0,       /* a copy of its parent; has no strings */
	PT_IN_PLACE = 1 << 1,     /* replaced `parent` by exec */
	PT_TRUNCATED = 1 << 2,    /* some arguments did not fit */
	PT_NOTES_FILES = 1 << 4,  /* it writes FILES records, as do its forks */
	PT_SEEKS_PHASES = 1 << 5, /* --phases is on */
	PT_CARGO_LINKS = 1 << 6,  /* in a build script that has a `links` key */
};

/* Why a program cannot be traced. Its parent then writes its START. */
enum pt_opaque_cause {
	PT_NOT_OPAQUE,
	PT_STATIC,
	PT_PRIVILEGED,  /* set-user-ID or set-group-ID */
	PT_FOREIGN,     /* no library was built for its architecture */
	PT_UNREACHABLE, /* the library cannot be read from there */
	PT_NO_ROOM,     /* our variables do not fit its environment */
	PT_ELSEWHERE,   /* it records into another trace */
};

/* Then: the resolved file, the path given to exec, the directory, the argv. */
struct PT_PACKED pt_start {
	struct pt_stamp stamp; /* when the library was loaded */
	uint64_t parent;       /* 0 if nobody told us: see pt_origin */
	uint64_t spawn_ns;
	uint32_t pid;
	uint8_t flags;
	uint8_t opaque_cause;
};

/*
 * Accompanies the START of a process that has no known parent, or is the first
 * in a pid namespace. Then: the host's name.
 */
struct PT_PACKED pt_origin {
	struct pt_stamp stamp;
	uint64_t unix_ns;       /* the same moment on CLOCK_REALTIME */
	uint64_t pid_namespace; /* its inode number, or 0 */
	uint64_t user_ns;       /* used by the images before this one */
	uint64_t system_ns;
	uint64_t children_ns;
	uint32_t parent_pid;
	uint32_t cores;
};

/* The stamp is followed by an argument's text after `@`, then that file. */
struct PT_PACKED pt_response_file {
	struct pt_stamp stamp;
};

/* Decides what `child` holds, since libc hides the pids of its shells. */
enum pt_spawn_method {
	PT_BY_FORK,   /* a pid */
	PT_BY_VFORK,  /* a pid */
	PT_BY_SPAWN,  /* a pid */
	PT_BY_SYSTEM, /* the calling thread's id; the command follows */
	PT_BY_POPEN,  /* the stream's descriptor; the command follows */
};

/* Stamped with the parent and the time of its call. */
struct PT_PACKED pt_spawn {
	struct pt_stamp stamp;
	uint32_t child;
	uint32_t rss_kib; /* the parent's */
	uint32_t anonymous_kib;
	uint8_t method;
};

enum pt_ending {
	PT_EXITING,
	PT_EXECUTING,
};

/* CPU times are the kernel's, which include the images before this one. */
struct PT_PACKED pt_end {
	struct pt_stamp stamp;
	uint64_t user_ns;
	uint64_t system_ns;
	uint64_t children_ns; /* of the descendants that it reaped */
	uint32_t peak_rss_kib;
	uint32_t rss_kib;       /* now */
	uint32_t anonymous_kib; /* now */
	uint32_t exit_code;
	uint8_t ending;
};

/* Takes back the END or START with the same stamp: the exec failed. */
struct PT_PACKED pt_cancel {
	struct pt_stamp stamp;
};

enum pt_reap_flag {
	PT_HAS_USAGE = 1 << 0,
	PT_FROM_SYSTEM = 1 << 1, /* `child` is as for PT_BY_SYSTEM */
	PT_FROM_PCLOSE = 1 << 2, /* `child` is as for PT_BY_POPEN */
};

/* Stamped with the parent. Usage includes what the child itself reaped. */
struct PT_PACKED pt_reap {
	struct pt_stamp stamp;
	uint64_t blocked_ns; /* how long the call waited; 0 for a poll */
	uint64_t user_ns;
	uint64_t system_ns;
	uint32_t child;
	uint32_t status;      /* as from waitpid */
	uint32_t max_rss_kib; /* ru_maxrss: only an upper bound */
	uint32_t rss_kib;     /* the parent's */
	uint8_t flags;
};

#endif
