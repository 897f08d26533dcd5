#include "import/profile.h"

#include "base/buffer.h"
#include "model/merge.h"

#include <inttypes.h>

struct profile profile_new(const char *source, const char *tools)
{
	return (struct profile){ .run = run_new(source),
		                 .producer.tools = tools };
}

void profile_release(struct profile *profile)
{
	run_free(profile->run);
	profile->run = NULL;
	map_release(&profile->threads);
}

const char *profile_intern(struct profile *profile, struct bytes text)
{
	return pool_intern_bytes(&profile->run->strings, text.data, text.size);
}

bool profile_is_empty(const struct profile *profile)
{
	const struct run *run = profile->run;

	return !run->phases.count && !run->gc_pauses.count &&
	       !run->threads.count;
}

struct phase *profile_add_phase(struct profile *profile, struct bytes name)
{
	struct phase *phase = VECTOR_PUSH(&profile->run->phases, blank_phase);

	phase->name = profile_intern(profile, name);
	return phase;
}

struct phase_detail *profile_add_detail(struct profile *profile,
                                        struct phase *phase)
{
	struct phase_detail *detail = arena_copy(
		&profile->run->arena, &blank_phase_detail, sizeof *detail);

	phase->detail = detail;
	return detail;
}

uint32_t profile_thread(struct profile *profile, uint64_t key, int64_t tid)
{
	struct run *run = profile->run;
	uint32_t fresh = (uint32_t)run->threads.count;
	uint32_t id = map_get_or_put(&profile->threads, key, fresh);

	if (id == fresh) {
		const char *name = pool_format(&run->strings, "thread %" PRId64,
		                               known_or(tid, fresh));
		VECTOR_PUSH(&run->threads,
		            (struct thread){ NONE, tid, name, UNKNOWN });
	}
	return id;
}

struct time_bounds {
	int64_t start_ns;
	int64_t end_ns;
};

static void extend_bounds(struct time_bounds *bounds, int64_t start_ns,
                          int64_t wall_ns)
{
	if (!known(start_ns))
		return;
	bounds->start_ns = MIN(bounds->start_ns, start_ns);
	bounds->end_ns = MAX(bounds->end_ns, measure_add(start_ns, wall_ns));
}

int64_t profile_rebase(struct profile *profile)
{
	struct run *run = profile->run;
	struct run_part whole = run_whole(run);
	struct time_bounds bounds = { INT64_MAX, UNKNOWN };

	FOR_EACH (phase, &run->phases)
		extend_bounds(&bounds, phase->start_ns, phase->wall_ns);
	FOR_EACH (pause, &run->gc_pauses)
		extend_bounds(&bounds, pause->start_ns, pause->wall_ns);
	if (!known(bounds.end_ns))
		return UNKNOWN;

	int64_t wall_ns = measure_subtract(bounds.end_ns, bounds.start_ns);
	run->wall_ns = MIN(wall_ns, MEASURE_LIMIT);
	run_shift(run, &whole, -bounds.start_ns);
	return bounds.start_ns;
}

void profile_warn(struct profile *profile, const char *format, ...)
{
	struct run *run = profile->run;
	struct buffer text = { 0 };
	va_list args;

	if (profile->warning)
		return;
	va_start(args, format);
	buffer_vformat(&text, format, args);
	va_end(args);
	profile->warning = pool_format(&run->strings, "%s: %s", run->source,
	                               buffer_text(&text));
	buffer_release(&text);
	run_note(run, "A profile is incomplete, so some phases are missing.");
}

void profile_warn_cut(struct profile *profile, const struct input *in)
{
	profile_warn(profile, "cut short at byte %" PRIu64, input_offset(in));
}
