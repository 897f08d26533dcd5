#ifndef PT_SESSION_CHILDREN_H
#define PT_SESSION_CHILDREN_H

/* The records that a parent writes about its children. All preserve errno. */

#include "format/process_records.h"
#include "session/handoff.h"
#include "session/target.h"
#include "sys/usage.h"

/* Call it just before a spawn. Returns the stamp that names that spawn. */
struct pt_stamp spawn_begin(void);

/* Call it once the spawn has succeeded. `command` is a shell's, or NULL. */
void spawn_record(struct pt_stamp spawn, enum pt_spawn_method method, int child,
                  const char *command);

/*
 * Writes the START of a program that cannot load the library and so cannot
 * write its own. Returns the stamp for cancel_record().
 */
struct pt_stamp opaque_record(const char *output, const struct handoff *handoff,
                              enum pt_opaque_cause cause,
                              const struct target *target, const char *invoked,
                              char *const *argv);

struct wait_call {
	uint64_t began_ns; /* 0 if it does not block */

	/* If the call returns no rusage, we subtract RUSAGE_CHILDREN values. */
	struct cpu_time children_before;
	unsigned reaps_before;
};

struct wait_call wait_begin(bool blocks, bool gives_usage);

/* `status` is as from waitpid; `usage` is NULL if the call gives none. */
void reap_record(const struct wait_call *call, int child, int status,
                 const struct rusage *usage, enum pt_reap_flag flags);

#endif
