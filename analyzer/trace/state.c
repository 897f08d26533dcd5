#include "trace/state.h"

void evidence_start(struct evidence *evidence, const char *source)
{
	*evidence =
		(struct evidence){ .run = run_new(source), .command = NONE };
	evidence->run->traced = true;
}

void evidence_release(struct evidence *evidence)
{
	arena_release(&evidence->arena);
	VECTOR_RELEASE(&evidence->events);
	VECTOR_RELEASE(&evidence->images);
	VECTOR_RELEASE(&evidence->lives);
	VECTOR_RELEASE(&evidence->origins);
	VECTOR_RELEASE(&evidence->reaps);
	VECTOR_RELEASE(&evidence->sightings);
	VECTOR_RELEASE(&evidence->samples);
	VECTOR_RELEASE(&evidence->watches);
	VECTOR_RELEASE(&evidence->response_files);
	VECTOR_RELEASE(&evidence->superseded);
	VECTOR_RELEASE(&evidence->inner);
	VECTOR_RELEASE(&evidence->words);
	buffer_release(&evidence->last_program.recorded);
	map_release(&evidence->images_by_id);
	map_release(&evidence->lives_by_spawn);
	map_release(&evidence->responses);
	map_release(&evidence->cancelled);
}

uint32_t evidence_add_image(struct evidence *evidence, enum witness witness)
{
	struct image image = {
		.end_ns = UNKNOWN,
		.life = NONE,
		.origin = NONE,
		.watch = NONE,
		.heir = NONE,
		.witness = (uint8_t)witness,
	};

	VECTOR_PUSH(&evidence->run->processes, blank_process);
	VECTOR_PUSH(&evidence->images, image);
	return (uint32_t)evidence->images.count - 1;
}

uint32_t evidence_add_life(struct evidence *evidence, int64_t start_ns)
{
	struct life life = {
		.start_ns = start_ns,
		.parent = NONE,
		.first = NONE,
		.last = NONE,
		.reap = NONE,
		.next_waiting = NONE,
		.parent_rss_kib = PT_UNKNOWN,
		.parent_anonymous_kib = PT_UNKNOWN,
	};

	VECTOR_PUSH(&evidence->lives, life);
	return (uint32_t)evidence->lives.count - 1;
}
