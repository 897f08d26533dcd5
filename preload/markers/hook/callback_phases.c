#include "markers/hook/callback_phases.h"

#include "format/phase_records.h"
#include "markers/base/host.h"
#include "markers/base/record_buffer.h"
#include "markers/fastpath/phase_stack.h"
#include "markers/phases/checkpoint.h"

phase_id phase_open(const char *text, size_t length, enum phase_listing listing)
{
	struct thread *thread = thread_current();
	struct name name = name_of(text, length);
	struct tally *tally = thread ? tally_of(thread, &name) : NULL;

	if (!tally)
		return 0;

	struct frame *frame = frame_push(thread, tally);
	if (!frame) {
		tally_count_untimed(thread, tally);
		return 0;
	}
	frame->listed = listing == PHASE_LISTED;
	frame->frequent = listing == PHASE_FREQUENT;
	frame->tentative = listing == PHASE_TENTATIVE;
	frame_start(thread, frame);
	return frame->id;
}

static struct frame *find_frame(struct thread *thread, phase_id phase)
{
	for (uint32_t i = thread && phase ? thread->depth : 0; i-- > 0;) {
		if (thread->frames[i].id == phase)
			return &thread->frames[i];
	}
	return NULL;
}

static void add_text(phase_id phase, enum text_tag tag, const char *text,
                     size_t length)
{
	struct thread *thread = thread_current();
	struct frame *frame = find_frame(thread, phase);

	if (frame)
		frame_add_text(thread, frame, tag, text, length);
}

void phase_add_argument(phase_id phase, const char *text, size_t length)
{
	add_text(phase, TEXT_ARGUMENT, text, length);
}

void phase_set_unit(phase_id phase, const char *text, size_t length)
{
	add_text(phase, TEXT_UNIT, text, length);
}

void phase_stop(phase_id phase)
{
	struct thread *thread = thread_current();
	struct frame *frame = find_frame(thread, phase);

	if (frame)
		frame->stop_ns = stopwatch_read(&thread->watch);
}

void phase_close(phase_id phase)
{
	struct thread *thread = thread_current();
	struct frame *frame = find_frame(thread, phase);

	if (frame)
		frame_close(thread, frame);
}

void phase_discard(phase_id phase)
{
	struct thread *thread = thread_current();
	struct frame *frame = find_frame(thread, phase);

	if (frame)
		frame_discard(thread, frame);
}

void phase_retract(const char *name, size_t length)
{
	char space[256];
	struct record_buffer buffer = BUFFER_IN(space);
	struct pt_retraction record = { 0 };

	buffer_begin(&buffer, PT_RETRACTION, host->now_ns(), &record,
	             sizeof record);
	buffer_text(&buffer, name, length);
	buffer_flush(&buffer);
}

void phase_record_allocation(phase_id phase, uint64_t bytes)
{
	char space[sizeof(struct pt_header) + sizeof(struct pt_allocation)];
	struct record_buffer buffer = BUFFER_IN(space);
	struct pt_allocation record = { .id = phase, .bytes = bytes };

	buffer_begin(&buffer, PT_ALLOCATION, host->now_ns(), &record,
	             sizeof record);
	buffer_flush(&buffer);
}

void phase_record(const char *name, size_t length, uint64_t start_ns,
                  uint32_t rss_start_kib)
{
	struct thread *thread = thread_current();

	if (thread)
		write_interval(thread, name, length, start_ns, rss_start_kib);
}
