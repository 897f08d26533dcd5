/* Pass 1: decodes each record, without yet relating it to the others. */

#include "base/memory.h"
#include "trace/graph_records.h"
#include "trace/machine.h"
#include "trace/phases/large_compiles.h"
#include "trace/response.h"
#include "trace/state.h"

/* A record, split after its fixed part. */
struct record_body {
	const void *fixed;
	struct bytes rest;
};

static const char *const *take_list(struct trace_state *state,
                                    struct bytes rest)
{
	struct run *run = state->run;

	if (rest.size == 0)
		return no_strings;

	state->words.count = 0;
	do {
		VECTOR_PUSH(&state->words, take_string(&run->strings, &rest));
	} while (*VECTOR_LAST(&state->words));
	return arena_copy(&run->arena, state->words.items,
	                  state->words.count * sizeof(char *));
}

static void add_event(struct trace_state *state, enum event_kind kind,
                      uint64_t time_ns, size_t index)
{
	VECTOR_PUSH(&state->events,
	            (struct keyed){ bounded(time_ns) * EVENT_KINDS + kind,
	                            (uint32_t)index });
}

static uint32_t image_with_id(struct trace_state *state, uint64_t id)
{
	uint32_t fresh = (uint32_t)state->images.count;
	uint32_t index = map_get_or_put(&state->images_by_id, id, fresh);

	if (index == fresh)
		image_at(state, state_add_image(state, SOURCE_NONE))->id = id;
	return index;
}

static enum opaque_cause opaque_cause_of(enum pt_opaque_cause recorded)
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

/* Consecutive STARTs of the same command share their strings and argv. */
static void take_program(struct trace_state *state, struct process *process,
                         struct bytes rest)
{
	struct last_program *last = &state->last_program;

	if (!last->argv || rest.size != last->recorded.size ||
	    memcmp(rest.data, buffer_text(&last->recorded), rest.size) != 0) {
		buffer_truncate(&last->recorded, 0);
		buffer_add(&last->recorded, rest.data, rest.size);
		last->exe = take_name(&state->run->strings, &rest);
		last->invoked = take_name(&state->run->strings, &rest);
		last->cwd = take_name(&state->run->strings, &rest);
		last->argv = take_list(state, rest);
	}
	process->exe = last->exe;
	process->invoked = last->invoked;
	process->cwd = last->cwd;
	process->argv = process->args = last->argv;
}

static void collect_start(struct trace_state *state, struct record_body body)
{
	const struct pt_start *start = body.fixed;
	uint32_t index = image_with_id(state, start->stamp.process);
	struct image *image = image_at(state, index);
	struct process *process = process_at(state, index);
	uint64_t since = start->parent ? start->spawn_ns : start->stamp.time_ns;

	if (image->source != SOURCE_NONE)
		return;
	image->source = start->opaque_cause ? SOURCE_PARENT : SOURCE_SELF;
	image->parent_id = start->parent;

	process->start_ns = bounded(since);
	process->end_ns = bounded(start->stamp.time_ns);
	process->pid = (int32_t)start->pid;
	process->forked = start->flags & PT_FORKED;
	process->in_place = start->flags & PT_IN_PLACE;
	process->notes_files = start->flags & PT_NOTES_FILES;
	process->cargo_links = start->flags & PT_CARGO_LINKS;
	state->run->seeks_phases |= (start->flags & PT_SEEKS_PHASES) != 0;
	process->truncated = start->flags & PT_TRUNCATED;
	process->opaque = start->opaque_cause;
	process->opaque_cause = (uint8_t)opaque_cause_of(start->opaque_cause);
	take_program(state, process, body.rest);
	add_event(state, EVENT_START, since, index);
}

static void collect_origin(struct trace_state *state, struct record_body body)
{
	const struct pt_origin *record = body.fixed;
	uint32_t index = image_with_id(state, record->stamp.process);

	image_at(state, index)->origin = (uint32_t)state->origins.count;
	VECTOR_PUSH(
		&state->origins,
		(struct origin_record){
			*record, take_name(&state->run->strings, &body.rest) });
}

static void collect_response_file(struct trace_state *state,
                                  struct record_body body)
{
	const struct pt_response_file *record = body.fixed;
	const char *name = take_string(&state->run->strings, &body.rest);
	size_t size = strnlen(body.rest.data, body.rest.size);
	const char *text = arena_string(&state->arena, body.rest.data, size);

	map_put(&state->responses, response_key(record->stamp.process, name),
	        (uint32_t)state->response_files.count);
	VECTOR_PUSH(&state->response_files, text);
}

static void collect_spawn(struct trace_state *state, struct record_body body)
{
	const struct pt_spawn *spawn = body.fixed;
	int64_t time_ns = bounded(spawn->stamp.time_ns);
	uint32_t fresh = (uint32_t)state->lifetimes.count;

	if (map_get_or_put(&state->by_spawn,
	                   stamp_key(spawn->stamp.process, time_ns),
	                   fresh) != fresh)
		return;

	struct pid_lifetime *lifetime =
		lifetime_at(state, state_add_lifetime(state, time_ns));
	lifetime->spawned = true;
	lifetime->parent_id = spawn->stamp.process;
	lifetime->child = spawn->child;
	lifetime->method = spawn->method;
	lifetime->parent_rss_kib = spawn->rss_kib;
	lifetime->parent_anonymous_kib = spawn->anonymous_kib;
	lifetime->command = take_string(&state->run->strings, &body.rest);
	add_event(state, EVENT_SPAWN, spawn->stamp.time_ns, fresh);
}

static void collect_end(struct trace_state *state, struct record_body body)
{
	const struct pt_end *end = body.fixed;
	uint32_t index = image_with_id(state, end->stamp.process);
	struct image *image = image_at(state, index);
	struct process *process = process_at(state, index);

	/* The latest END wins: earlier ones are from execs that failed. */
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

static void collect_cancel(struct trace_state *state, struct record_body body)
{
	const struct pt_stamp *stamp = body.fixed;

	map_put(&state->cancelled,
	        stamp_key(stamp->process, bounded(stamp->time_ns)), 0);
}

static void collect_reap(struct trace_state *state, struct record_body body)
{
	const struct pt_reap *reap = body.fixed;

	add_event(state, EVENT_REAP, reap->stamp.time_ns, state->reaps.count);
	VECTOR_PUSH(&state->reaps, *reap);
}

static void collect_run_begin(struct trace_state *state,
                              struct record_body body)
{
	struct run *run = state->run;

	state->begin = *(const struct pt_run_begin *)body.fixed;
	run->launched = true;
	run->host = take_name(&run->strings, &body.rest);
	run->cwd = take_name(&run->strings, &body.rest);
	run->command = take_list(state, body.rest);
}

static void collect_trace_parent(struct trace_state *state,
                                 struct record_body body)
{
	const struct pt_trace_parent *ids = body.fixed;

	state->run->trace_parent =
		(struct trace_parent){ { ids->trace_id[0], ids->trace_id[1] },
		                       ids->span_id };
}

static void collect_run_label(struct trace_state *state,
                              struct record_body body)
{
	const struct pt_run_label *record = body.fixed;

	if (record->stamp.process != state->begin.stamp.process)
		return;
	state->run->uid = record->uid;
	state->run->label = take_name(&state->run->strings, &body.rest);
}

static void collect_run_end(struct trace_state *state, struct record_body body)
{
	const struct pt_run_end *end = body.fixed;

	/* With nested runs, this may be the RUN_END of the other launcher. */
	if (state->run->launched &&
	    end->stamp.process != state->begin.stamp.process)
		return;
	state->end = *end;
	state->has_end = true;
}

static void collect_sampled(struct trace_state *state, struct record_body body)
{
	const struct pt_sampled_process *record = body.fixed;
	uint32_t index = state_add_image(state, SOURCE_SAMPLER);
	struct process *process = process_at(state, index);

	process->pid = (int32_t)record->pid;
	process->opaque = true;
	process->forked = body.rest.size == 0;
	process->exe = take_name(&state->run->strings, &body.rest);
	process->cwd = take_name(&state->run->strings, &body.rest);
	process->argv = process->args = take_list(state, body.rest);
	add_event(state, EVENT_SAMPLED_PROCESS, record->stamp.time_ns,
	          state->sampled_processes.count);
	VECTOR_PUSH(&state->sampled_processes,
	            (struct sampled_process){ *record, index });
}

static void collect_shut_out(struct trace_state *state, struct record_body body)
{
	const struct pt_shut_out *record = body.fixed;

	if (state->sampled_processes.count == 0)
		return;

	const struct sampled_process *last =
		VECTOR_LAST(&state->sampled_processes);
	if (last->record.pid == record->pid)
		process_at(state, last->image)->opaque_cause = OPAQUE_SHUT_OUT;
}

static void collect_samples(struct trace_state *state, struct record_body body)
{
	const struct pt_samples *scan = body.fixed;
	const struct pt_sample *sample = (const void *)body.rest.data;

	for (size_t i = 0; i < body.rest.size / sizeof *sample; i++) {
		add_event(state, EVENT_SAMPLE, scan->stamp.time_ns,
		          state->samples.count);
		VECTOR_PUSH(&state->samples, sample[i]);
	}
}

static void collect_end_detail(struct trace_state *state,
                               struct record_body body)
{
	const struct pt_end_detail *detail = body.fixed;
	struct image *image =
		image_at(state, image_with_id(state, detail->stamp.process));
	int *cores = &state->run->machine.waiters_cores;

	*cores = MAX(*cores, detail->cores);
	keep_schedstat(image, detail->threads);
	image->shmem_kib = detail->shmem_kib;
}

static void collect_wait_samples(struct trace_state *state,
                                 struct record_body body)
{
	const struct pt_wait_samples *scan = body.fixed;
	const struct pt_wait_sample *sample = (const void *)body.rest.data;

	for (size_t i = 0; i < body.rest.size / sizeof *sample; i++) {
		add_event(state, EVENT_WAIT_SAMPLE, scan->stamp.time_ns,
		          state->wait_samples.count);
		VECTOR_PUSH(&state->wait_samples, sample[i]);
	}
}

static void collect_machine(struct trace_state *state, struct record_body body)
{
	VECTOR_PUSH(&state->machines, *(const struct pt_machine *)body.fixed);
}

static void collect_job_stop(struct trace_state *state, struct record_body body)
{
	VECTOR_PUSH(&state->job_stops, *(const struct pt_job_stop *)body.fixed);
}

static void collect_note(struct trace_state *state, struct record_body body)
{
	int length = (int)strnlen(body.rest.data, body.rest.size);

	if (length > 0)
		run_note(state->run, "%.*s", length, body.rest.data);
}

/* For a record that can be decoded only when the processes are final. */
static struct raw_record keep(struct trace_state *state, struct record record)
{
	const char *body =
		is_bulky_record(record.kind)
			? memcpy(ALLOCATE(char, record.size), record.body,
	                         record.size)
			: arena_copy(&state->arena, record.body, record.size);

	return (struct raw_record){ body, (uint32_t)record.size,
		                    (uint8_t)record.kind };
}

static const struct collector {
	size_t fixed_size;
	void (*collect)(struct trace_state *state, struct record_body body);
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
	[PT_TRACE_PARENT] = { sizeof(struct pt_trace_parent),
	                      collect_trace_parent },
	[PT_RUN_LABEL] = { sizeof(struct pt_run_label), collect_run_label },
	[PT_RUN_END] = { sizeof(struct pt_run_end), collect_run_end },
	[PT_SAMPLED_PROCESS] = { sizeof(struct pt_sampled_process),
	                         collect_sampled },
	[PT_SHUT_OUT] = { sizeof(struct pt_shut_out), collect_shut_out },
	[PT_SAMPLES] = { sizeof(struct pt_samples), collect_samples },
	[PT_RUN_NOTE] = { sizeof(struct pt_note), collect_note },
	[PT_END_DETAIL] = { sizeof(struct pt_end_detail), collect_end_detail },
	[PT_MACHINE] = { sizeof(struct pt_machine), collect_machine },
	[PT_WAIT_SAMPLES] = { sizeof(struct pt_wait_samples),
	                      collect_wait_samples },
	[PT_JOB_STOP] = { sizeof(struct pt_job_stop), collect_job_stop },
};

bool collect_record(struct trace_state *state, struct record record)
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
			state,
			(struct record_body){
				stamp,
				bytes_after(bytes, collector.fixed_size) });
	else if (record.kind >= PT_FIRST_PHASE_KIND &&
	         record.kind <= PT_LAST_PHASE_KIND)
		VECTOR_PUSH(&state->phase_records, keep(state, record));
	else if (record.kind == PT_FILES)
		VECTOR_PUSH(&state->file_records, keep(state, record));
	else if (is_graph_record(record.kind))
		VECTOR_PUSH(&state->graph_records, keep(state, record));
	else
		return true;

	state->record_count++;
	state->last_record_ns =
		MAX(state->last_record_ns, bounded(stamp->time_ns));
	return true;
}
