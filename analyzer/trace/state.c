#include "trace/state.h"

#include "trace/phases/large_compiles.h"

void state_init(struct trace_state *state, const char *path)
{
	*state = (struct trace_state){ .run = run_new(path), .command = NONE };
	state->run->traced = true;
}

void state_release(struct trace_state *state)
{
	arena_release(&state->arena);
	VECTOR_RELEASE(&state->events);
	VECTOR_RELEASE(&state->images);
	VECTOR_RELEASE(&state->lifetimes);
	VECTOR_RELEASE(&state->origins);
	VECTOR_RELEASE(&state->reaps);
	VECTOR_RELEASE(&state->sampled_processes);
	VECTOR_RELEASE(&state->samples);
	VECTOR_RELEASE(&state->wait_samples);
	VECTOR_RELEASE(&state->machines);
	VECTOR_RELEASE(&state->job_stops);
	VECTOR_RELEASE(&state->latest_samples);
	VECTOR_RELEASE(&state->response_files);
	VECTOR_RELEASE(&state->superseded);
	FOR_EACH (record, &state->phase_records) {
		if (is_bulky_record(record->kind))
			free((char *)record->body);
	}
	VECTOR_RELEASE(&state->phase_records);
	VECTOR_RELEASE(&state->graph_records);
	VECTOR_RELEASE(&state->file_records);
	VECTOR_RELEASE(&state->words);
	buffer_release(&state->last_program.recorded);
	map_release(&state->images_by_id);
	map_release(&state->by_spawn);
	map_release(&state->responses);
	map_release(&state->cancelled);
}

uint32_t state_add_image(struct trace_state *state, enum image_source source)
{
	struct image image = {
		.end_ns = UNKNOWN,
		.lifetime = NONE,
		.origin = NONE,
		.latest = NONE,
		.superseded_by = NONE,
		.source = (uint8_t)source,
	};

	VECTOR_PUSH(&state->run->processes, blank_process);
	VECTOR_PUSH(&state->images, image);
	return (uint32_t)state->images.count - 1;
}

uint32_t state_add_lifetime(struct trace_state *state, int64_t start_ns)
{
	struct pid_lifetime lifetime = {
		.start_ns = start_ns,
		.parent = NONE,
		.first = NONE,
		.last = NONE,
		.reap = NONE,
		.next_waiting = NONE,
		.parent_rss_kib = PT_UNKNOWN,
		.parent_anonymous_kib = PT_UNKNOWN,
	};

	VECTOR_PUSH(&state->lifetimes, lifetime);
	return (uint32_t)state->lifetimes.count - 1;
}
