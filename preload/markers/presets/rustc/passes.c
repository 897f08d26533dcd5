/*
 * rustc times each pass with a guard object, from its creation to its drop.
 * Guards are moved about, so the key that pairs the two calls is the stack
 * frame that makes them. A drop in a frame that began no pass, such as the
 * destructor of an Option, is assumed to end the innermost pass.
 *
 * Either call can be inlined and so go unseen, and then other passes may have
 * been given the wrong end. So if the calls of a frame do not balance, at exit
 * we retract all of its passes, and all that rest on that assumption.
 */

#include "markers/base/machine.h"
#include "markers/presets/pairs.h"
#include "markers/presets/preset.h"
#include "markers/presets/rustc/rustc.h"
#include "sys/readable.h"

#include <pthread.h>
#include <string.h>

#define PASSES (&rustc_parts[RUSTC_PASSES])

enum {
	MAX_PASS_NAME = 128,
	MAX_PASS_SITES = 512,
	UNNAMED = 1, /* the key of a guard whose name we did not see */
};

/* A pass, and a frame that began it. */
struct pass_site {
	uintptr_t frame;
	const char *name;
	size_t length;
	/* These count all of the frame's passes, in its first site. */
	int open;
	bool had_assumed_end;
	bool had_stray_end;
};

static struct pass_site sites[MAX_PASS_SITES];
static size_t site_count;
static pthread_mutex_t sites_lock = PTHREAD_MUTEX_INITIALIZER;

/* Nested hooks: Session::timer calls the profiler, and a destructor another. */
static _Thread_local bool is_beginning, is_ending;

/* `name` is NULL for the frame's first site. Returns NULL if there is none. */
static struct pass_site *find_site(uintptr_t frame, const char *name)
{
	for (struct pass_site *site = sites; site < sites + site_count;
	     site++) {
		if (site->frame == frame && (!name || site->name == name))
			return site;
	}
	return NULL;
}

static bool count_begin(struct pass_site site)
{
	pthread_mutex_lock(&sites_lock);
	bool has_room = site_count < MAX_PASS_SITES;

	if (has_room && !find_site(site.frame, site.name))
		sites[site_count++] = site;
	if (has_room)
		find_site(site.frame, NULL)->open++;
	pthread_mutex_unlock(&sites_lock);
	return has_room;
}

static void count_end(uintptr_t frame, bool is_paired, bool is_assumed)
{
	pthread_mutex_lock(&sites_lock);
	struct pass_site *site = find_site(frame, NULL);

	if (site) {
		site->open -= is_paired;
		site->had_assumed_end |= is_assumed;
		site->had_stray_end |= !is_paired;
	}
	pthread_mutex_unlock(&sites_lock);
}

static bool is_name(const char *name, size_t length)
{
	if (length == 0 || length > MAX_PASS_NAME || !readable(name, length))
		return false;
	while (length > 0 && name[length - 1] >= ' ' && name[length - 1] <= '~')
		length--;
	return length == 0;
}

/* It returns a guard, and takes the profiler, the name and its length. */
void rustc_pass_begins(struct call *call)
{
	struct pass_site site = {
		.frame = (uintptr_t)call->stack_arguments,
		.name = call_pointer(call, RESULT_POINTERS + 1),
		.length = call->arguments[RESULT_POINTERS + 2]
	};

	if (is_beginning || !part_works(PASSES))
		return;
	is_beginning = true;
	/* All that a stripped rustc shows of the generic ways to begin. */
	if (strcmp(call->hook->pattern, GUARD_CONSTRUCTOR) == 0)
		pair_begin(PASSES, UNNAMED, NULL, 0);
	else if (is_name(site.name, site.length) && count_begin(site))
		pair_begin(PASSES, site.frame, site.name, site.length);
	else
		part_fail(PASSES, unknown_version);
}

void rustc_pass_begun(struct call *call)
{
	(void)call;
	is_beginning = false;
}

void rustc_pass_ends(struct call *call)
{
	uintptr_t frame = (uintptr_t)call->stack_arguments;
	uintptr_t innermost = pair_innermost_key();
	bool is_assumed =
		innermost == UNNAMED || (innermost && !pair_is_open(frame));

	if (is_ending || !part_works(PASSES))
		return;
	is_ending = true;
	if (is_assumed)
		frame = innermost;
	call->scratch = pair_end(PASSES, frame);
	count_end(frame, call->scratch != 0, is_assumed);
}

/* Writes the record after the drop, so rustc's own timing excludes it. */
void rustc_pass_ended(struct call *call)
{
	is_ending = false;
	phase_close(call->scratch);
}

/* Takes no lock, since it may run in a signal handler. */
void rustc_passes_finish(void)
{
	bool is_balanced = PASSES->unpaired == 0 && !PASSES->problem;
	size_t retracted = 0;

	for (size_t i = 0; i < site_count; i++) {
		const struct pass_site *first = find_site(sites[i].frame, NULL);

		if (first->open != 0 || first->had_stray_end ||
		    (first->had_assumed_end && !is_balanced)) {
			phase_retract(sites[i].name, sites[i].length);
			retracted++;
		}
	}
	if (PASSES->has_fired && retracted == site_count)
		part_fail(PASSES, PASSES->why_unpaired);
}
