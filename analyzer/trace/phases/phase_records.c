#include "trace/phases/phase_records.h"

#include "format/bundle_records.h"
#include "format/include_records.h"
#include "trace/phases/bundle.h"
#include "trace/phases/phase_reader.h"
#include "trace/phases/stacks.h"

static void handle_remark(struct phase_reader *reader,
                          struct record_cursor *cursor)
{
	if (cursor->rest.size > 0 && *cursor->rest.data)
		run_note(reader->run, "%.*s", (int)cursor->rest.size,
		         cursor->rest.data);
}

static void handle_counter(struct phase_reader *reader,
                           struct record_cursor *cursor)
{
	const struct pt_counter_span *record = cursor->fixed;
	struct run *run = reader->run;
	const char *name = take_string(&reader->run->strings, &cursor->rest);
	int64_t start = checked_value(record->start),
		end = checked_value(record->end);

	if (!name || (run->counter && run->counter != name))
		return;
	run->counter = name;
	if (known(start) && end >= start) {
		struct process_extra *extra =
			run_process_extra(run, cursor->process);

		extra->counter_start = start;
		extra->counter_end = end;
	}
}

/*
 * Joins the pieces of a compiler's profile. `total_size` may be damaged, so
 * memory is allocated only for the pieces that are present.
 */
static void handle_attachment(struct phase_reader *reader,
                              struct record_cursor *cursor)
{
	const struct pt_attachment *record = cursor->fixed;
	uint64_t key = image_key(cursor, cursor->stamp_ns);
	uint32_t fresh = (uint32_t)reader->profiles.count;
	uint32_t index = map_get_or_put(
		&reader->pieces, hash_combine(key, record->total_size), fresh);

	if (index == fresh)
		VECTOR_PUSH(
			&reader->profiles,
			(struct partial_profile){ .process = cursor->process });

	struct partial_profile *profile = &reader->profiles.items[index];
	if (profile->is_whole || record->offset != profile->bytes.size)
		return;
	buffer_add(&profile->bytes, cursor->rest.data, cursor->rest.size);
	if (profile->bytes.size != record->total_size)
		return;

	struct run *run = reader->run;
	const char *data = arena_string(
		&run->arena, buffer_text(&profile->bytes), profile->bytes.size);
	VECTOR_PUSH(&run->attachments,
	            (struct attachment){ cursor->process, data,
	                                 profile->bytes.size });
	buffer_release(&profile->bytes);
	profile->is_whole = true;
}

static const struct {
	size_t fixed_size;
	record_handler *read;
} kinds[PT_LAST_PHASE_KIND + 1] = {
	[PT_THREAD] = { sizeof(struct pt_thread), handle_thread },
	[PT_PHASE] = { sizeof(struct pt_phase), handle_phase },
	[PT_PHASE_SUM] = { sizeof(struct pt_phase_sum), handle_phase_sum },
	[PT_GC_PAUSE] = { sizeof(struct pt_gc_pause), handle_gc_pause },
	[PT_MARKER] = { sizeof(struct pt_marker), handle_marker },
	[PT_MARKER_CALLS] = { sizeof(struct pt_marker_calls),
	                      handle_marker_calls },
	[PT_ATTACHMENT] = { sizeof(struct pt_attachment), handle_attachment },
	[PT_REMARK] = { sizeof(struct pt_remark), handle_remark },
	[PT_COUNTER] = { sizeof(struct pt_counter_span), handle_counter },
	[PT_PRESET] = { sizeof(struct pt_stamp), handle_preset },
	[PT_ALLOCATION] = { sizeof(struct pt_allocation), handle_allocation },
	[PT_RETRACTION] = { sizeof(struct pt_retraction), handle_retraction },
	[PT_INCLUDES] = { sizeof(struct pt_includes), handle_includes },
	[PT_DEFERRED] = { sizeof(struct pt_deferred), handle_deferred },
	[PT_TEMPLATES] = { sizeof(struct pt_templates), handle_templates },
};

static void read_record(const struct raw_record *record, void *context)
{
	struct phase_reader *reader = context;

	if (record->kind == PT_BUNDLE)
		bundle_each(record, read_record, reader);
	if (record->kind >= COUNT_OF(kinds) || !kinds[record->kind].read ||
	    record->size < kinds[record->kind].fixed_size)
		return;

	const struct pt_stamp *stamp = (const void *)record->body;
	int64_t time_ns =
		(int64_t)(stamp->time_ns - (uint64_t)reader->run->monotonic_ns);
	size_t fixed = kinds[record->kind].fixed_size;
	struct record_cursor cursor = {
		.fixed = record->body,
		.rest = { record->body + fixed, record->size - fixed },
		.stamp_ns = stamp->time_ns,
		.time_ns = time_ns > -MEASURE_LIMIT && time_ns < MEASURE_LIMIT
		                   ? time_ns
		                   : UNKNOWN,
		.image = stamp->process,
		.process = map_get(&reader->ids->images, stamp->process),
	};
	/* The launcher writes two kinds, and is not among the processes. */
	if (cursor.process != NONE || record->kind == PT_MARKER ||
	    record->kind == PT_PRESET)
		kinds[record->kind].read(reader, &cursor);
}

static void release(struct phase_reader *reader)
{
	FOR_EACH (profile, &reader->profiles) {
		if (!profile->is_whole)
			run_note(reader->run,
			         "A compiler's profile is missing: "
			         "the trace holds only part of it.");
		buffer_release(&profile->bytes);
	}
	VECTOR_RELEASE(&reader->profiles);
	VECTOR_RELEASE(&reader->slots);
	VECTOR_RELEASE(&reader->arguments);
	VECTOR_RELEASE(&reader->demangled);
	VECTOR_RELEASE(&reader->calls);
	map_release(&reader->compiles);
	map_release(&reader->pieces);
	map_release(&reader->threads);
	map_release(&reader->phases_by_id);
	map_release(&reader->sums);
	map_release(&reader->retracted);
	map_release(&reader->symbols);
	map_release(&reader->markers);
	map_release(&reader->callers);
}

void phase_records_load(struct run *run, const struct trace_ids *ids,
                        const struct raw_record *records, size_t count)
{
	struct phase_reader reader = { .run = run, .ids = ids };

	for (size_t i = 0; i < count; i++)
		read_record(&records[i], &reader);
	finish_phases(&reader);
	release(&reader);
	stacks_load(run, ids, records, count);
}
