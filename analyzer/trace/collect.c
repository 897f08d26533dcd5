/* Decodes each record into the evidence, without yet relating it to others. */

#include "trace/response.h"
#include "trace/state.h"

/* A record, split after its fixed part. */
struct body {
	const void *fixed;
	struct bytes rest;
};

/* Returns the next string, interned, or NULL at the end. */
static const char *take_string(struct run *run, struct bytes *rest)
{
	if (rest->size == 0)
		return NULL;

	size_t length = strnlen(rest->data, rest->size);
	const char *text = pool_intern_bytes(&run->strings, rest->data, length);
	*rest = bytes_after(*rest, MIN(length + 1, rest->size));
	return text;
}

static const char *take_name(struct run *run, struct bytes *rest)
{
	const char *text = take_string(run, rest);

	return text && *text ? text : NULL;
}

static const char *const *take_list(struct evidence *evidence,
                                    struct bytes rest)
{
	struct run *run = evidence->run;

	if (rest.size == 0)
		return no_strings;

	evidence->words.count = 0;
	do {
		VECTOR_PUSH(&evidence->words, take_string(run, &rest));
	} while (*VECTOR_LAST(&evidence->words));
	return arena_copy(&run->arena, evidence->words.items,
	                  evidence->words.count * sizeof(char *));
}

static void add_event(struct evidence *evidence, enum event_kind kind,
                      uint64_t time_ns, size_t index)
{
	VECTOR_PUSH(&evidence->events,
	            (struct keyed){ bounded(time_ns) * EVENT_KINDS + kind,
	                            (uint32_t)index });
}

static uint32_t image_with_id(struct evidence *evidence, uint64_t id)
{
	uint32_t fresh = (uint32_t)evidence->images.count;
	uint32_t index = map_get_or_put(&evidence->images_by_id, id, fresh);

	if (index == fresh)
		image_at(evidence, evidence_add_image(evidence, WITNESS_NONE))
			->id = id;
	return index;
}

static enum opaque_cause barrier_of(enum pt_barrier recorded)
{
	static const enum opaque_cause opaque_by_cause[] = {
		[PT_STATIC] = OPAQUE_STATIC,
		[PT_PRIVILEGED] = OPAQUE_PRIVILEGED,
		[PT_FOREIGN] = OPAQUE_FOREIGN,
		[PT_UNREACHABLE] = OPAQUE_UNREACHABLE,
		[PT_NO_ROOM] = OPAQUE_NO_ROOM,
		[PT_ELSEWHERE] = OPAQUE_ELSEWHERE,
	};

	return recorded < COUNT_OF(opaque_by_cause) ? opaque_by_cause[recorded]
	                                            : OPAQUE_UNKNOWN;
}

/* A command that runs over and over shares its strings and its list. */
static void take_program(struct evidence *evidence, struct process *process,
                         struct bytes rest)
{
	struct last_program *last = &evidence->last_program;

	if (!last->argv || rest.size != last->recorded.size ||
	    memcmp(rest.data, buffer_text(&last->recorded), rest.size) != 0) {
		buffer_truncate(&last->recorded, 0);
		buffer_add(&last->recorded, rest.data, rest.size);
		last->exe = take_name(evidence->run, &rest);
		last->invoked = take_name(evidence->run, &rest);
		last->cwd = take_name(evidence->run, &rest);
		last->argv = take_list(evidence, rest);
	}
	process->exe = last->exe;
	process->invoked = last->invoked;
	process->cwd = last->cwd;
	process->argv = process->args = last->argv;
}

static void collect_start(struct evidence *evidence, struct body body)
{
	const struct pt_start *start = body.fixed;
	uint32_t index = image_with_id(evidence, start->stamp.process);
	struct image *image = image_at(evidence, index);
	struct process *process = process_at(evidence, index);
	uint64_t since = start->parent ? start->spawn_ns : start->stamp.time_ns;

	if (image->witness != WITNESS_NONE)
		return;
	image->witness = start->barrier ? WITNESS_PARENT : WITNESS_ITSELF;
	image->parent_id = start->parent;

	process->start_ns = bounded(since);
	process->end_ns = bounded(start->stamp.time_ns);
	process->pid = (int32_t)start->pid;
	process->forked = start->flags & PT_FORKED;
	process->in_place = start->flags & PT_IN_PLACE;
	process->truncated = start->flags & PT_TRUNCATED;
	process->opaque = start->barrier;
	process->opaque_cause = (uint8_t)barrier_of(start->barrier);
	take_program(evidence, process, body.rest);
	add_event(evidence, EVENT_START, since, index);
}

static void collect_origin(struct evidence *evidence, struct body body)
{
	const struct pt_origin *record = body.fixed;
	uint32_t index = image_with_id(evidence, record->stamp.process);

	image_at(evidence, index)->origin = (uint32_t)evidence->origins.count;
	VECTOR_PUSH(&evidence->origins,
	            (struct origin){ *record,
	                             take_name(evidence->run, &body.rest) });
}

static void collect_response_file(struct evidence *evidence, struct body body)
{
	const struct pt_response_file *record = body.fixed;
	const char *name = take_string(evidence->run, &body.rest);
	size_t size = strnlen(body.rest.data, body.rest.size);
	const char *text = arena_string(&evidence->arena, body.rest.data, size);

	map_put(&evidence->responses, response_key(record->stamp.process, name),
	        (uint32_t)evidence->response_files.count);
	VECTOR_PUSH(&evidence->response_files, text);
}

static void collect_spawn(struct evidence *evidence, struct body body)
{
	const struct pt_spawn *spawn = body.fixed;
	int64_t time_ns = bounded(spawn->stamp.time_ns);
	uint32_t fresh = (uint32_t)evidence->lives.count;

	if (map_get_or_put(&evidence->lives_by_spawn,
	                   stamp_key(spawn->stamp.process, time_ns),
	                   fresh) != fresh)
		return;

	struct life *life =
		life_at(evidence, evidence_add_life(evidence, time_ns));
	life->spawned = true;
	life->parent_id = spawn->stamp.process;
	life->child = spawn->child;
	life->method = spawn->method;
	life->parent_rss_kib = spawn->rss_kib;
	life->parent_anonymous_kib = spawn->anonymous_kib;
	life->command = take_string(evidence->run, &body.rest);
	add_event(evidence, EVENT_SPAWN, spawn->stamp.time_ns, fresh);
}

static void collect_end(struct evidence *evidence, struct body body)
{
	const struct pt_end *end = body.fixed;
	uint32_t index = image_with_id(evidence, end->stamp.process);
	struct image *image = image_at(evidence, index);
	struct process *process = process_at(evidence, index);

	/* An earlier one was of an exec that failed. */
	if (bounded(end->stamp.time_ns) <= image->end_ns)
		return;
	image->end_ns = bounded(end->stamp.time_ns);
	image->ending = end->ending;
	image->at_end = (struct cpu_counts){ bounded(end->user_ns),
		                             bounded(end->system_ns),
		                             bounded(end->children_ns) };
	process->max_rss_bytes = bytes_of_kib(end->peak_rss_kib);
	process->anonymous_bytes = bytes_of_kib(end->anonymous_kib);
	process->file_bytes = measure_subtract(bytes_of_kib(end->rss_kib),
	                                       process->anonymous_bytes);
	process->exit_code =
		(int16_t)(end->exit_code <= UINT8_MAX ? (int)end->exit_code
	                                              : -1);
}

static void collect_cancel(struct evidence *evidence, struct body body)
{
	const struct pt_stamp *stamp = body.fixed;

	map_put(&evidence->cancelled,
	        stamp_key(stamp->process, bounded(stamp->time_ns)), 0);
}

static void collect_reap(struct evidence *evidence, struct body body)
{
	const struct pt_reap *reap = body.fixed;

	add_event(evidence, EVENT_REAP, reap->stamp.time_ns,
	          evidence->reaps.count);
	VECTOR_PUSH(&evidence->reaps, *reap);
}

static void collect_run_begin(struct evidence *evidence, struct body body)
{
	struct run *run = evidence->run;

	evidence->begin = *(const struct pt_run_begin *)body.fixed;
	run->launched = true;
	run->host = take_name(run, &body.rest);
	run->cwd = take_name(run, &body.rest);
	run->command = take_list(evidence, body.rest);
}

static void collect_run_end(struct evidence *evidence, struct body body)
{
	const struct pt_run_end *end = body.fixed;

	/* An outer `run` can find an inner one's file under its own name. */
	if (evidence->run->launched &&
	    end->stamp.process != evidence->begin.stamp.process)
		return;
	evidence->end = *end;
	evidence->has_end = true;
}

static void collect_sighting(struct evidence *evidence, struct body body)
{
	const struct pt_sighting *record = body.fixed;
	uint32_t index = evidence_add_image(evidence, WITNESS_SAMPLER);
	struct process *process = process_at(evidence, index);

	process->pid = (int32_t)record->pid;
	process->opaque = true;
	process->forked = body.rest.size == 0;
	process->exe = take_name(evidence->run, &body.rest);
	process->cwd = take_name(evidence->run, &body.rest);
	process->argv = process->args = take_list(evidence, body.rest);
	add_event(evidence, EVENT_SIGHTING, record->stamp.time_ns,
	          evidence->sightings.count);
	VECTOR_PUSH(&evidence->sightings, (struct sighting){ *record, index });
}

static void collect_samples(struct evidence *evidence, struct body body)
{
	const struct pt_samples *round = body.fixed;
	const struct pt_sample *sample = (const void *)body.rest.data;

	for (size_t i = 0; i < body.rest.size / sizeof *sample; i++) {
		add_event(evidence, EVENT_SAMPLE, round->stamp.time_ns,
		          evidence->samples.count);
		VECTOR_PUSH(&evidence->samples, sample[i]);
	}
}

static void collect_note(struct evidence *evidence, struct body body)
{
	int length = (int)strnlen(body.rest.data, body.rest.size);

	if (length > 0)
		run_note(evidence->run, "%.*s", length, body.rest.data);
}

static void collect_inner(struct evidence *evidence, struct record record)
{
	VECTOR_PUSH(&evidence->inner,
	            (struct inner_record){ arena_copy(&evidence->arena,
	                                              record.body, record.size),
	                                   (uint32_t)record.size,
	                                   (uint8_t)record.kind });
}

static const struct collector {
	size_t fixed_size;
	void (*collect)(struct evidence *evidence, struct body body);
} collectors[] = {
	[PT_START] = { sizeof(struct pt_start), collect_start },
	[PT_ORIGIN] = { sizeof(struct pt_origin), collect_origin },
	[PT_RESPONSE_FILE] = { sizeof(struct pt_response_file),
	                       collect_response_file },
	[PT_SPAWN] = { sizeof(struct pt_spawn), collect_spawn },
	[PT_END] = { sizeof(struct pt_end), collect_end },
	[PT_CANCEL] = { sizeof(struct pt_cancel), collect_cancel },
	[PT_REAP] = { sizeof(struct pt_reap), collect_reap },
	[PT_RUN_BEGIN] = { sizeof(struct pt_run_begin), collect_run_begin },
	[PT_RUN_END] = { sizeof(struct pt_run_end), collect_run_end },
	[PT_SIGHTING] = { sizeof(struct pt_sighting), collect_sighting },
	[PT_SAMPLES] = { sizeof(struct pt_samples), collect_samples },
	[PT_NOTE] = { sizeof(struct pt_note), collect_note },
};

bool evidence_collect(struct evidence *evidence, struct record record)
{
	const struct pt_stamp *stamp = (const void *)record.body;
	struct collector collector = { sizeof *stamp, NULL };

	if (record.kind < COUNT_OF(collectors) &&
	    collectors[record.kind].collect)
		collector = collectors[record.kind];
	if (record.size < collector.fixed_size)
		return false;

	struct bytes bytes = { record.body, record.size };
	if (collector.collect)
		collector.collect(
			evidence,
			(struct body){
				stamp,
				bytes_after(bytes, collector.fixed_size) });
	else if (record.kind >= PT_FIRST_INNER_KIND &&
	         record.kind <= PT_LAST_INNER_KIND)
		collect_inner(evidence, record);
	else
		return true;

	evidence->record_count++;
	evidence->last_sign_ns =
		MAX(evidence->last_sign_ns, bounded(stamp->time_ns));
	return true;
}
