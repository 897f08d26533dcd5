#include "load/timeline.h"

/* A longer pause is taken to separate two builds, and is left out. */
#define LONGEST_PAUSE_NS (60 * SECOND)

enum clock {
	UNIX_CLOCK,
	MONOTONIC_CLOCK,
	NO_CLOCK,
};

struct input_list {
	VECTOR(struct merge_input *) inputs;
};

static enum clock clock_of(const struct merge_input *input)
{
	if (known(input->unix_ns))
		return UNIX_CLOCK;
	return known(input->monotonic_ns) ? MONOTONIC_CLOCK : NO_CLOCK;
}

static int64_t start_of(const struct merge_input *input)
{
	return known_or(input->unix_ns, input->monotonic_ns);
}

static int compare_starts(const void *left, const void *right)
{
	const struct merge_input *a = *(const struct merge_input *const *)left;
	const struct merge_input *b = *(const struct merge_input *const *)right;

	if (clock_of(a) != clock_of(b))
		return COMPARE(clock_of(a), clock_of(b));
	if (start_of(a) != start_of(b))
		return COMPARE(start_of(a), start_of(b));
	return COMPARE(a, b);
}

static void set_offset(struct run *run, struct merge_input *input,
                       int64_t offset_ns)
{
	input->offset_ns = MIN(offset_ns, MEASURE_LIMIT);
	run_shift(run, &input->part, input->offset_ns);
}

/* An input's offset, from its distance to an earlier input; or UNKNOWN. */
static int64_t offset_after(const struct merge_input *input,
                            const struct merge_input *earlier)
{
	if (!earlier || clock_of(input) != clock_of(earlier))
		return UNKNOWN;

	int64_t distance = measure_subtract(start_of(input), start_of(earlier));
	return known(distance) ? measure_add(earlier->offset_ns, distance)
	                       : UNKNOWN;
}

/* Places the inputs from `end_ns` on. Returns the time when any was running. */
static int64_t lay_out(struct run *run, struct input_list *pending,
                       int64_t end_ns)
{
	const struct merge_input *previous = NULL;
	int64_t wall_ns = UNKNOWN, counted_to = end_ns;

	VECTOR_SORT(&pending->inputs, compare_starts);
	FOR_EACH (entry, &pending->inputs) {
		struct merge_input *input = *entry;
		int64_t offset_ns = offset_after(input, previous);
		if (!known(offset_ns) || offset_ns > end_ns + LONGEST_PAUSE_NS)
			offset_ns = end_ns;
		set_offset(run, input, offset_ns);
		end_ns = MAX(end_ns, input->offset_ns + input->span_ns);
		previous = input;
		if (!known(input->wall_ns))
			continue;

		/* An input may have pauses, so assume the largest overlap. */
		int64_t overlap = MAX(counted_to - input->offset_ns, 0);
		wall_ns =
			measure_add(wall_ns, MAX(input->wall_ns - overlap, 0));
		counted_to = MAX(counted_to, input->offset_ns + input->wall_ns);
	}
	return wall_ns;
}

static void take_clocks(struct run *run, const struct merge_input *first)
{
	run->unix_ns = first->unix_ns;
	run->monotonic_ns = first->monotonic_ns;
}

void timeline_lay_traces(struct run *run, struct merge_inputs *inputs)
{
	struct input_list pending = { 0 };

	FOR_EACH (input, &inputs->list) {
		if (input->traced)
			VECTOR_PUSH(&pending.inputs, input);
	}
	if (pending.inputs.count > 0) {
		run->wall_ns = lay_out(run, &pending, 0);
		take_clocks(run, pending.inputs.items[0]);
	}
	VECTOR_RELEASE(&pending.inputs);
}

/* The offset of a profile that began during a trace, or else UNKNOWN. */
static int64_t offset_during(const struct input_list *traces,
                             const struct merge_input *profile)
{
	FOR_EACH (entry, &traces->inputs) {
		int64_t since = profile_start_in_trace(profile, *entry);
		if (since >= 0 && since <= (*entry)->span_ns)
			return (*entry)->offset_ns + since;
	}
	return UNKNOWN;
}

static bool share_a_clock(const struct input_list *pending)
{
	enum clock clock = clock_of(pending->inputs.items[0]);

	FOR_EACH (entry, &pending->inputs) {
		if (clock_of(*entry) != clock || !known((*entry)->wall_ns))
			return false;
	}
	return clock != NO_CLOCK || pending->inputs.count == 1;
}

void timeline_lay_profiles(struct run *run, struct merge_inputs *inputs)
{
	struct input_list traces = { 0 }, pending = { 0 };
	int64_t end_ns = 0;

	FOR_EACH (input, &inputs->list) {
		if (!input->traced)
			continue;
		VECTOR_PUSH(&traces.inputs, input);
		end_ns = MAX(end_ns, input->offset_ns + input->span_ns);
	}
	FOR_EACH (input, &inputs->list) {
		if (input->traced || input->attached)
			continue;
		int64_t offset_ns = offset_during(&traces, input);
		if (known(offset_ns))
			set_offset(run, input, offset_ns);
		else
			VECTOR_PUSH(&pending.inputs, input);
	}

	int64_t wall_ns = lay_out(run, &pending, end_ns);
	if (traces.inputs.count == 0 && pending.inputs.count > 0) {
		run->wall_ns = share_a_clock(&pending) ? wall_ns : UNKNOWN;
		take_clocks(run, pending.inputs.items[0]);
	}
	VECTOR_RELEASE(&traces.inputs);
	VECTOR_RELEASE(&pending.inputs);
}
