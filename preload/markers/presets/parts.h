#ifndef PT_MARKERS_PRESETS_PARTS_H
#define PT_MARKERS_PRESETS_PARTS_H

/*
 * A preset is made of parts, such as one stage of a linker or rustc's passes.
 * Each part works or stands aside alone, and the report says which parts stood
 * aside and why. A part stands aside when:
 *
 * - a function that it needs is missing, or cannot be hooked;
 * - it was expected to run, and none of its hooks fired;
 * - its callbacks see something that they cannot trust, and call part_fail().
 *
 * pairs.h checks the phases that one call begins and another ends.
 */

#include "markers/hook/hooks.h"

/* A part's hooks. Use it outside functions, so that the rows are static. */
#define HOOKS(...) ((struct hook[]){ __VA_ARGS__, { 0 } })

/* A hook that makes each call of a function a phase. */
/* clang-format off */
#define STAGE(function, name) { .pattern = (function), .phase = (name) }
/* clang-format on */

struct part {
	/* For notes, as in "the passes". NULL: the phase of its first hook. */
	const char *what;
	/*
	 * It needs each of these, but rows with the same phase and callbacks
	 * are alternatives, of which one is enough. May be NULL.
	 */
	struct hook *hooks;
	/* Globs for the programs that have this part. NULL: all of them. */
	const char *const *programs;
	/* Whenever that part runs, this one is expected to. May be NULL. */
	const struct part *implied_by;
	/* If it uses pairs.h: the likely cause of a phase with only one end. */
	const char *why_unpaired;
	/* The likely cause if it is expected and never runs. NULL: inlining. */
	const char *why_silent;

	/* The rest starts zeroed. */
	struct part *next;
	const char *problem; /* why it stood aside, or lost something */
	const char *refusal; /* why a function's entry was not patched */
	size_t unpaired;     /* phases that began and have not ended */
	bool is_started;
	bool is_expected;
	bool is_in_plt_only;
	bool has_failed;
	bool has_fired;
	bool has_paired;
};

/* The cause for a structure or a call that is not as the preset expects. */
extern const char unknown_version[];

/* The cause for a function that a search did not find. */
extern const char missing_function[];

/*
 * Installs the parts' hooks, in one pass over the objects that match. Returns
 * whether all the parts work. A part that does not may still have some of its
 * hooks, so callbacks that depend on each other must ask part_works().
 */
bool parts_start(const char *objects, struct part *parts, size_t count);

/* If the part has failed, starts it again with other hooks. */
void part_retry(struct part *part, const char *objects, struct hook *hooks);

/* A function that the part calls. If there is none, the part fails. */
void *part_find(struct part *part, const char *objects, const char *pattern);

static inline bool part_works(const struct part *part)
{
	return part->is_started && !part->has_failed;
}

/* Says that one of its hooks must fire before the program exits. */
void part_expect(struct part *part);

/*
 * Makes the part stand aside. `cause` is a static clause, as in "it was asked
 * for a profile of its own". Only the first cause is kept.
 */
void part_fail(struct part *part, const char *cause);

/* The same for a part that lost some of its phases, but goes on. */
void part_lose(struct part *part, const char *cause);

/* False if there are none. */
bool parts_have_all_failed(void);

/* Writes a note for each cause. `tool` is the program's name in the notes. */
void parts_report(const char *tool);

#endif
