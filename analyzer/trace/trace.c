#include "trace/trace.h"

#include "trace/state.h"

bool trace_recognizes(struct bytes head)
{
	if (bytes_start(head, PT_MAGIC))
		return true;

	/* Enough tries to get past damage, but quick on a foreign file. */
	for (int tries = 0; tries < 64 && head.size > 0; tries++) {
		const char *next =
			memmem(head.data, head.size, PT_MAGIC, PT_MAGIC_SIZE);
		if (!next)
			break;
		head = bytes_after(head, (size_t)(next - head.data));
		if (starts_with_record(head))
			return true;
		head = bytes_after(head, PT_MAGIC_SIZE);
	}
	return false;
}

static void finish_run(struct trace_state *state, struct record_reader *reader,
                       struct run_sink sink)
{
	struct run *run = state->run;

	run->damaged_bytes = bounded(reader->damaged_bytes);
	reader->damaged_bytes = 0;
	replay_events(state);
	resolve_run(state);
	state_release(state);
	sink.take(run, sink.context);
}

static bool opens_another_run(const struct trace_state *state,
                              struct record record)
{
	return record.kind == PT_RUN_BEGIN && state->run->launched &&
	       record.size >= sizeof(struct pt_run_begin);
}

int trace_load(struct input *in, bool totals_suffice, struct run_sink sink,
               struct error *err)
{
	struct record_reader reader = { .in = in };
	struct trace_state state;
	struct record record;
	struct bytes head;
	int status;

	if (input_peek(in, sizeof(struct pt_header), &head, err) < 0)
		return -1;

	unsigned version = claimed_version(head);
	state_init(&state, input_name(in));
	state.totals_suffice = totals_suffice;
	while ((status = record_reader_next(&reader, &record, err)) > 0) {
		if (opens_another_run(&state, record)) {
			finish_run(&state, &reader, sink);
			state_init(&state, input_name(in));
			state.totals_suffice = totals_suffice;
		}
		if (!collect_record(&state, record))
			reader.damaged_bytes +=
				sizeof(struct pt_header) + record.size;
	}

	if (status == 0 && state.record_count == 0)
		status = version > PT_FORMAT_VERSION
		                 ? fail_as_newer(in, version, err)
		                 : fail(err,
		                        "%s: the trace holds no intact record",
		                        input_name(in));
	if (status < 0) {
		run_free(state.run);
		state_release(&state);
		return -1;
	}
	if (input_cut_short(in))
		run_note(state.run, "%s is cut short.", input_name(in));
	finish_run(&state, &reader, sink);
	return 0;
}
