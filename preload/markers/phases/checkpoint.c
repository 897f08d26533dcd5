#include "markers/phases/checkpoint.h"

#include "format/bundle_records.h"
#include "markers/base/bundle.h"
#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/base/record_buffer.h"
#include "markers/phases/readings.h"
#include "sys/kernel.h"
#include "sys/pages.h"

#include <string.h>
#include <sys/prctl.h>

enum {
	/* After this many, checkpoints get rarer as the thread gets older. */
	EAGER_CHECKPOINTS = 8,
	SHORTEST_INTERVAL_NS = 20 * 1000 * 1000,
	AGE_PER_INTERVAL = 32,
	/* An open frequent phase is written only once it is this old. */
	LONG_PHASE_NS = 250 * 1000 * 1000,
	MAX_HELD_NS = 2000 * 1000 * 1000,
};

static bool is_calling_thread(const struct thread *thread)
{
	return SYSCALL(SYS_gettid) == thread->tid;
}

static void add_thread(struct record_buffer *buffer, struct thread *thread)
{
	struct pt_thread record = { .thread = thread->number,
		                    .tid = thread->tid };
	char name[17] = "";

	if (is_calling_thread(thread))
		SYSCALL(SYS_prctl, PR_GET_NAME, name);
	buffer_begin(buffer, PT_THREAD, clock_now(), &record, sizeof record);
	buffer_string(buffer, name);
	thread->has_record = true;
}

static struct record_buffer open_buffer(struct thread *thread)
{
	struct record_buffer buffer = BUFFER_IN(thread->buffer);

	if (!thread->has_record)
		add_thread(&buffer, thread);
	return buffer;
}

/* Returns false if there is no memory to hold records in. */
static bool open_held(struct thread *thread, struct record_buffer *buffer)
{
	if (!thread->held)
		thread->held = pages_map(PT_MAX_BUNDLE_TEXT).data;
	if (!thread->held)
		return false;
	if (thread->held_size == 0)
		thread->held_since_ns = clock_now();
	*buffer = (struct record_buffer){ .data = thread->held,
		                          .capacity = PT_MAX_BUNDLE_TEXT,
		                          .size = thread->held_size,
		                          .sealed = thread->held_size };
	return true;
}

static void write_held(struct thread *thread)
{
	size_t size =
		__atomic_exchange_n(&thread->held_size, 0, __ATOMIC_ACQUIRE);

	if (size > 0)
		bundle_append(thread->held, size);
}

static void close_held(struct thread *thread, struct record_buffer *buffer)
{
	buffer_seal(buffer);
	__atomic_store_n(&thread->held_size, buffer->size, __ATOMIC_RELEASE);
	if (buffer->capacity - buffer->size < RECORD_BUFFER_SIZE)
		write_held(thread);
}

static void add_tagged(struct record_buffer *buffer, const char *text,
                       size_t size, enum text_tag tag)
{
	const char *unit = NULL;
	size_t unit_length = 0;

	for (size_t at = 0; at < size;) {
		const char *string = text + at + 1;
		size_t length = strnlen(string, size - at - 1);

		if (text[at] == TEXT_UNIT) {
			unit = string;
			unit_length = length;
		} else if (tag == TEXT_ARGUMENT) {
			buffer_text(buffer, string, length);
		}
		at += length + 2;
	}
	if (tag == TEXT_UNIT)
		buffer_text(buffer, unit ? unit : "", unit_length);
}

static struct pt_phase unmeasured_phase(const struct thread *thread,
                                        uint64_t id, enum pt_phase_state state)
{
	return (struct pt_phase){ .id = id,
		                  .cpu_ns = PT_UNMEASURED,
		                  .user_ns = PT_UNMEASURED,
		                  .counter_start = PT_UNMEASURED,
		                  .counter_end = PT_UNMEASURED,
		                  .rss_start_kib = PT_UNKNOWN,
		                  .rss_end_kib = PT_UNKNOWN,
		                  .thread = thread->number,
		                  .state = state };
}

static void add_phase(struct record_buffer *buffer, const struct thread *thread,
                      const struct frame *frame, struct pt_phase *record)
{
	const char *text = thread->text + frame->text_start;
	size_t size = frame->text_size;

	/* Another thread's frame may have changed while it was copied. */
	if (frame->text_start + size > THREAD_TEXT_SIZE)
		size = 0;
	record->summed_ns = frame->summed_ns;
	record->rss_start_kib = frame->start.rss_kib;
	buffer_begin(buffer, PT_PHASE, frame->start_ns, record, sizeof *record);
	buffer_string(buffer, frame->tally->name);
	add_tagged(buffer, text, size, TEXT_UNIT);
	add_tagged(buffer, text, size, TEXT_ARGUMENT);
}

/* The growth of a CPU time, less `outside_ns`, and at most `limit_ns`. */
static uint64_t cpu_between(uint64_t start_ns, uint64_t end_ns,
                            uint64_t outside_ns, uint64_t limit_ns)
{
	if (start_ns == PT_UNMEASURED || end_ns == PT_UNMEASURED)
		return PT_UNMEASURED;
	if (end_ns < start_ns + outside_ns)
		return 0;

	uint64_t used_ns = end_ns - start_ns - outside_ns;
	return used_ns < limit_ns ? used_ns : limit_ns;
}

/* Assumes that the thread was on a CPU between the reading and the start. */
static void add_ended(struct record_buffer *buffer, const struct thread *thread,
                      const struct phase_end *ending, const struct reading *end,
                      enum pt_phase_state state)
{
	const struct frame *frame = ending->frame;
	const struct reading *start = &frame->start;
	struct pt_phase record = unmeasured_phase(thread, frame->id, state);
	uint64_t before_ns = frame->start_ns - start->time_ns;

	record.wall_ns = ending->time_ns - frame->start_ns;
	record.cpu_ns = cpu_between(start->cpu_ns, end->cpu_ns, before_ns,
	                            record.wall_ns);
	record.user_ns =
		cpu_between(start->user_ns, end->user_ns, 0, record.cpu_ns);
	record.rss_end_kib = end->rss_kib;
	if (ending->count != PT_UNMEASURED) {
		record.counter_start = frame->counter_start;
		record.counter_end = ending->count;
	}
	add_phase(buffer, thread, frame, &record);
}

static void add_calls(struct record_buffer *buffer, struct thread *thread)
{
	for (size_t i = 0; thread->calls && i < marker_count; i++) {
		struct marker_calls *calls = &thread->calls[i];
		struct pt_marker_calls record = { .calls = calls->count,
			                          .thread = thread->number };

		if (record.calls == calls->written_count)
			continue;
		calls->written_count = record.calls;
		buffer_begin(buffer, PT_MARKER_CALLS, clock_now(), &record,
		             sizeof record);
		buffer_string(buffer, marker_patterns[i]);
	}
}

static void add_sum(struct record_buffer *buffer, const struct thread *thread,
                    struct tally *tally, bool recursive)
{
	struct sum *sum = &tally->sums[recursive];
	struct pt_phase_sum record = {
		.count = sum->count,
		.wall_ns = sum->wall_ns,
		.self_ns = sum->self_ns,
		.gc_ns = sum->gc_ns,
		.counted = counting ? sum->counted : PT_UNMEASURED,
		.thread = thread->number,
		.recursive = recursive,
	};

	if (record.count == sum->written_count)
		return;
	sum->written_count = record.count;
	buffer_begin(buffer, PT_PHASE_SUM, clock_now(), &record, sizeof record);
	buffer_string(buffer, tally->name);
}

static void add_sums(struct record_buffer *buffer, struct thread *thread)
{
	struct tally *tally =
		__atomic_load_n(&thread->tallies, __ATOMIC_ACQUIRE);
	struct record_buffer held;
	bool holds = thread->held && is_calling_thread(thread) &&
	             open_held(thread, &held);

	for (; tally; tally = tally->next) {
		add_sum(holds ? &held : buffer, thread, tally, false);
		add_sum(holds ? &held : buffer, thread, tally, true);
	}
	if (holds)
		close_held(thread, &held);
}

static void add_open_phases(struct record_buffer *buffer, struct thread *thread,
                            uint64_t now_ns)
{
	for (uint32_t i = 0; i < thread->depth; i++) {
		struct frame *frame = &thread->frames[i];
		struct pt_phase record =
			unmeasured_phase(thread, frame->id, PT_OPEN);

		if (!frame->tally || !frame->start_ns || frame->written ||
		    (frame->frequent &&
		     now_ns < frame->start_ns + LONG_PHASE_NS))
			continue;
		frame->written = true;
		add_phase(buffer, thread, frame, &record);
	}
}

/* There can be many sums, so they are flushed only at doubling intervals. */
void checkpoint(struct thread *thread, void *unused)
{
	struct record_buffer buffer = open_buffer(thread);
	uint64_t now_ns = clock_now(), age_ns = now_ns - thread->created_ns;

	(void)unused;
	add_open_phases(&buffer, thread, now_ns);
	add_calls(&buffer, thread);
	if (now_ns >= thread->next_sums_ns) {
		add_sums(&buffer, thread);
		thread->next_sums_ns = now_ns + age_ns;
	}
	buffer_flush(&buffer);
	if (now_ns >= thread->held_since_ns + MAX_HELD_NS)
		write_held(thread);
	if (++thread->checkpoints >= EAGER_CHECKPOINTS)
		thread->next_checkpoint_ns = now_ns + SHORTEST_INTERVAL_NS +
		                             age_ns / AGE_PER_INTERVAL;
}

void write_totals(struct thread *thread, void *unused)
{
	thread->next_sums_ns = 0;
	checkpoint(thread, unused);
	write_held(thread);
}

void write_closed(struct thread *thread, void *data)
{
	const struct phase_end *ending = data;

	thread->reading =
		reading_take(ending->frame->frequent ? &thread->reading : NULL);
	thread->wants_checkpoint = true;

	struct record_buffer buffer;
	if (ending->frame->frequent && !ending->frame->written &&
	    open_held(thread, &buffer)) {
		add_ended(&buffer, thread, ending, &thread->reading, PT_CLOSED);
		close_held(thread, &buffer);
		return;
	}
	buffer = open_buffer(thread);
	add_ended(&buffer, thread, ending, &thread->reading, PT_CLOSED);
	add_calls(&buffer, thread);
	buffer_flush(&buffer);
}

static void add_withdrawal(struct record_buffer *buffer,
                           const struct thread *thread,
                           const struct frame *frame)
{
	struct pt_phase record =
		unmeasured_phase(thread, frame->id, PT_WITHDRAWN);

	buffer_begin(buffer, PT_PHASE, frame->start_ns, &record, sizeof record);
}

void write_withdrawal(struct thread *thread, void *data)
{
	const struct frame *frame = data;
	struct record_buffer buffer = open_buffer(thread);

	add_withdrawal(&buffer, thread, frame);
	add_sum(&buffer, thread, frame->tally, frame->recursive);
	add_calls(&buffer, thread);
	buffer_flush(&buffer);
}

void write_interval(struct thread *thread, const char *name, size_t length,
                    uint64_t start_ns, uint32_t rss_start_kib)
{
	struct pt_phase record =
		unmeasured_phase(thread, ++thread->last_id, PT_CLOSED);

	record.wall_ns = clock_now() - start_ns;
	record.rss_start_kib = rss_start_kib;
	record.rss_end_kib = host->rss_kib();

	struct record_buffer buffer = open_buffer(thread);
	buffer_begin(&buffer, PT_PHASE, start_ns, &record, sizeof record);
	buffer_text(&buffer, name, length);
	buffer_flush(&buffer);
}

static void add_cut_off(struct record_buffer *buffer, struct thread *thread)
{
	uint32_t depth = __atomic_load_n(&thread->depth, __ATOMIC_ACQUIRE);

	if (depth == 0)
		return;

	bool own = is_calling_thread(thread);
	uint64_t count = own ? counter_read(&thread->perf) : PT_UNMEASURED;
	struct reading end =
		own ? reading_take(NULL) : reading_take_of(thread->tid);

	while (depth-- > 0) {
		struct frame frame = thread->frames[depth];
		struct phase_end ending = { &frame, count, end.time_ns };

		if (!frame.tally || !frame.start_ns ||
		    frame.start_ns > end.time_ns)
			continue;
		thread->frames[depth].written = true;
		if (frame.tentative)
			add_withdrawal(buffer, thread, &frame);
		else
			add_ended(buffer, thread, &ending, &end, PT_CUT_OFF);
	}
}

static void add_everything(struct record_buffer *buffer, struct thread *thread)
{
	add_calls(buffer, thread);
	if (!thread->has_record && !thread->tallies)
		return;
	add_thread(buffer, thread);
	add_sums(buffer, thread);
	write_held(thread);
	add_cut_off(buffer, thread);
}

void checkpoint_last(struct thread *thread)
{
	struct record_buffer buffer = BUFFER_IN(thread->buffer);

	add_everything(&buffer, thread);
	buffer_flush(&buffer);
}

void checkpoint_all(void)
{
	static char space[RECORD_BUFFER_SIZE];
	static pid_t writer;
	struct record_buffer buffer = BUFFER_IN(space);
	struct thread *thread = __atomic_load_n(&all_threads, __ATOMIC_ACQUIRE);

	if (!thread ||
	    __atomic_exchange_n(&writer, own_pid, __ATOMIC_ACQUIRE) == own_pid)
		return;
	for (; thread; thread = thread->next) {
		if (thread->in_use && thread->number)
			add_everything(&buffer, thread);
	}
	buffer_flush(&buffer);
	__atomic_store_n(&writer, 0, __ATOMIC_RELEASE);
}

void note_loss(enum loss loss)
{
	static const char *const sentences[] = {
		[LOSS_NO_MEMORY] = "Some phases are missing: their process had "
				   "no memory or address space to spare.",
		[LOSS_TOO_DEEP] =
			"Some phases were counted but not timed: they "
			"were nested too deeply for their stack.",
	};
	static bool noted[sizeof sentences / sizeof *sentences];

	if (!noted[loss])
		note_text(sentences[loss]);
	noted[loss] = true;
}
