#include "trace/inner.h"

#include "trace/inner_reader.h"
#include "trace/stacks.h"

const char *inner_string(struct inner_reader *reader, struct inner_item *item)
{
	size_t left = (size_t)(item->end - item->rest);

	if (left == 0)
		return NULL;

	const char *text = item->rest;
	size_t length = strnlen(text, left);
	item->rest += MIN(length + 1, left);
	return pool_intern_bytes(&reader->run->strings, text, length);
}

int64_t inner_time(const struct inner_reader *reader,
                   const struct inner_item *item)
{
	int64_t time_ns =
		(int64_t)(item->stamp_ns - (uint64_t)reader->run->monotonic_ns);

	return time_ns > -MEASURE_LIMIT && time_ns < MEASURE_LIMIT ? time_ns
	                                                           : UNKNOWN;
}

static void read_remark(struct inner_reader *reader, struct inner_item *item)
{
	if (item->rest < item->end && *item->rest)
		run_note(reader->run, "%.*s", (int)(item->end - item->rest),
		         item->rest);
}

static void read_counter(struct inner_reader *reader, struct inner_item *item)
{
	const struct pt_counter_span *record = item->fixed;
	struct run *run = reader->run;
	const char *name = inner_string(reader, item);
	int64_t start = inner_value(record->start),
		end = inner_value(record->end);

	if (!name || (run->counter && run->counter != name))
		return;
	run->counter = name;
	if (known(start) && end >= start) {
		struct process_extra *extra =
			run_process_extra(run, item->process);

		extra->counter_start = start;
		extra->counter_end = end;
	}
}

/* A profile grows only by pieces that are there, whatever size they claim. */
static void read_piece(struct inner_reader *reader, struct inner_item *item)
{
	const struct pt_attachment *record = item->fixed;
	uint64_t key = inner_key(item, item->stamp_ns);
	uint32_t fresh = (uint32_t)reader->profiles.count;
	uint32_t index = map_get_or_put(
		&reader->pieces, hash_combine(key, record->total_size), fresh);

	if (index == fresh)
		VECTOR_PUSH(
			&reader->profiles,
			(struct partial_profile){ .process = item->process });

	struct partial_profile *profile = &reader->profiles.items[index];
	if (profile->is_whole || record->offset != profile->bytes.size)
		return;
	buffer_add(&profile->bytes, item->rest,
	           (size_t)(item->end - item->rest));
	if (profile->bytes.size != record->total_size)
		return;

	struct run *run = reader->run;
	const char *data = arena_string(
		&run->arena, buffer_text(&profile->bytes), profile->bytes.size);
	VECTOR_PUSH(&run->attachments,
	            (struct attachment){ item->process, data,
	                                 profile->bytes.size });
	buffer_release(&profile->bytes);
	profile->is_whole = true;
}

static const struct {
	size_t fixed_size;
	inner_handler *read;
} kinds[PT_LAST_INNER_KIND + 1] = {
	[PT_THREAD] = { sizeof(struct pt_thread), inner_thread },
	[PT_PHASE] = { sizeof(struct pt_phase), inner_phase },
	[PT_PHASE_SUM] = { sizeof(struct pt_phase_sum), inner_sum },
	[PT_GC_PAUSE] = { sizeof(struct pt_gc_pause), inner_gc_pause },
	[PT_MARKER] = { sizeof(struct pt_marker), inner_marker },
	[PT_MARKER_CALLS] = { sizeof(struct pt_marker_calls),
	                      inner_marker_calls },
	[PT_ATTACHMENT] = { sizeof(struct pt_attachment), read_piece },
	[PT_REMARK] = { sizeof(struct pt_remark), read_remark },
	[PT_COUNTER] = { sizeof(struct pt_counter_span), read_counter },
};

static void read_record(struct inner_reader *reader,
                        const struct trace_ids *ids,
                        const struct inner_record *record)
{
	if (record->kind >= COUNT_OF(kinds) || !kinds[record->kind].read ||
	    record->size < kinds[record->kind].fixed_size)
		return;

	const struct pt_stamp *stamp = (const void *)record->body;
	struct inner_item item = {
		.fixed = record->body,
		.rest = record->body + kinds[record->kind].fixed_size,
		.end = record->body + record->size,
		.stamp_ns = stamp->time_ns,
		.image = stamp->process,
		.process = map_get(&ids->images, stamp->process),
	};
	/* The launcher names the markers too, in case no process can. */
	if (item.process != NONE || record->kind == PT_MARKER)
		kinds[record->kind].read(reader, &item);
}

static void release(struct inner_reader *reader)
{
	FOR_EACH (profile, &reader->profiles) {
		if (!profile->is_whole)
			run_note(reader->run,
			         "A compiler's profile is missing: "
			         "the trace holds only part of it.");
		buffer_release(&profile->bytes);
	}
	VECTOR_RELEASE(&reader->profiles);
	VECTOR_RELEASE(&reader->states);
	VECTOR_RELEASE(&reader->arguments);
	VECTOR_RELEASE(&reader->demangled);
	VECTOR_RELEASE(&reader->calls);
	map_release(&reader->pieces);
	map_release(&reader->threads);
	map_release(&reader->listed);
	map_release(&reader->sums);
	map_release(&reader->symbols);
	map_release(&reader->markers);
	map_release(&reader->callers);
}

void inner_load(struct run *run, const struct trace_ids *ids,
                const struct inner_record *records, size_t count)
{
	struct inner_reader reader = { .run = run };

	for (size_t i = 0; i < count; i++)
		read_record(&reader, ids, &records[i]);
	inner_finish_phases(&reader);
	release(&reader);
	stacks_load(run, ids, records, count);
}
