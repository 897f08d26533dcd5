#include "markers/phases/checkpoint.h"

#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/base/record_buffer.h"
#include "markers/phases/readings.h"
#include "sys/kernel.h"

#include <string.h>
#include <sys/prctl.h>

enum {
	/* A thread's first checkpoints come at once, the rest rarer as it ages.
	 */
	EAGER_CHECKPOINTS = 8,
	SHORTEST_INTERVAL_NS = 20 * 1000 * 1000,
	AGE_PER_INTERVAL = 32,
};

static bool is_calling_thread(const struct thread *thread)
{
	return SYSCALL(SYS_gettid) == thread->tid;
}

static void add_thread(struct outbox *outbox, struct thread *thread)
{
	struct pt_thread record = { .thread = thread->number,
		                    .tid = thread->tid };
	char name[17] = "";

	if (is_calling_thread(thread))
		SYSCALL(SYS_prctl, PR_GET_NAME, name);
	outbox_begin(outbox, PT_THREAD, clock_now(), &record, sizeof record);
	outbox_string(outbox, name);
	thread->introduced = true;
}

static struct outbox open_outbox(struct thread *thread)
{
	struct outbox outbox = OUTBOX_IN(thread->outbox);

	outbox.size = outbox.sealed = thread->waiting;
	thread->waiting = 0;
	if (!thread->introduced)
		add_thread(&outbox, thread);
	return outbox;
}

static void add_tagged(struct outbox *outbox, const char *text, size_t size,
                       enum text_tag tag)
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
			outbox_text(outbox, string, length);
		}
		at += length + 2;
	}
	if (tag == TEXT_UNIT)
		outbox_text(outbox, unit ? unit : "", unit_length);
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

static void add_phase(struct outbox *outbox, const struct thread *thread,
                      const struct frame *frame, struct pt_phase *record)
{
	const char *text = thread->text + frame->text_start;
	size_t size = frame->text_size;

	/* Another thread's frame may have changed while it was copied. */
	if (frame->text_start + size > THREAD_TEXT_SIZE)
		size = 0;
	record->summed_ns = frame->summed_ns;
	record->rss_start_kib = frame->start.rss_kib;
	outbox_begin(outbox, PT_PHASE, frame->start_ns, record, sizeof *record);
	outbox_string(outbox, frame->tally->name);
	add_tagged(outbox, text, size, TEXT_UNIT);
	add_tagged(outbox, text, size, TEXT_ARGUMENT);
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

/* The thread is taken to have run between each reading and the phase. */
static void add_ended(struct outbox *outbox, const struct thread *thread,
                      const struct ending *ending, const struct reading *end,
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
	add_phase(outbox, thread, frame, &record);
}

static void add_calls(struct outbox *outbox, struct thread *thread)
{
	for (size_t i = 0; thread->calls && i < marker_count; i++) {
		struct marker_calls *calls = &thread->calls[i];
		struct pt_marker_calls record = { .calls = calls->count,
			                          .thread = thread->number };

		if (record.calls == calls->written_count)
			continue;
		calls->written_count = record.calls;
		outbox_begin(outbox, PT_MARKER_CALLS, clock_now(), &record,
		             sizeof record);
		outbox_string(outbox, marker_patterns[i]);
	}
}

static void add_sum(struct outbox *outbox, const struct thread *thread,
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
	outbox_begin(outbox, PT_PHASE_SUM, clock_now(), &record, sizeof record);
	outbox_string(outbox, tally->name);
}

static void add_sums(struct outbox *outbox, struct thread *thread)
{
	struct tally *tally =
		__atomic_load_n(&thread->tallies, __ATOMIC_ACQUIRE);

	for (; tally; tally = tally->next) {
		add_sum(outbox, thread, tally, false);
		add_sum(outbox, thread, tally, true);
	}
}

static void add_open_phases(struct outbox *outbox, struct thread *thread,
                            uint64_t now_ns)
{
	for (uint32_t i = 0; i < thread->depth; i++) {
		struct frame *frame = &thread->frames[i];
		struct pt_phase record =
			unmeasured_phase(thread, frame->id, PT_OPEN);

		if (!frame->tally || !frame->start_ns || frame->announced ||
		    (frame->frequent &&
		     now_ns < frame->start_ns + SHORTEST_INTERVAL_NS))
			continue;
		frame->announced = true;
		add_phase(outbox, thread, frame, &record);
	}
}

/* Sums can be many, so they are written each time the thread's age doubles. */
void checkpoint(struct thread *thread, void *unused)
{
	struct outbox outbox = open_outbox(thread);
	uint64_t now_ns = clock_now(), age_ns = now_ns - thread->born_ns;

	(void)unused;
	add_open_phases(&outbox, thread, now_ns);
	add_calls(&outbox, thread);
	if (now_ns >= thread->next_sums_ns) {
		add_sums(&outbox, thread);
		thread->next_sums_ns = now_ns + age_ns;
	}
	outbox_flush(&outbox);
	if (++thread->checkpoints >= EAGER_CHECKPOINTS)
		thread->next_checkpoint_ns = now_ns + SHORTEST_INTERVAL_NS +
		                             age_ns / AGE_PER_INTERVAL;
}

void write_totals(struct thread *thread, void *unused)
{
	thread->next_sums_ns = 0;
	checkpoint(thread, unused);
}

void write_closed(struct thread *thread, void *data)
{
	const struct ending *ending = data;

	thread->reading =
		reading_take(ending->frame->frequent ? &thread->reading : NULL);
	thread->wants_checkpoint = true;

	struct outbox outbox = open_outbox(thread);
	add_ended(&outbox, thread, ending, &thread->reading, PT_CLOSED);
	add_calls(&outbox, thread);
	if (ending->frame->frequent && !ending->frame->announced) {
		outbox_seal(&outbox);
		thread->waiting = outbox.size;
	} else {
		outbox_flush(&outbox);
	}
}

void write_withdrawal(struct thread *thread, void *data)
{
	const struct frame *frame = data;
	struct outbox outbox = open_outbox(thread);
	struct pt_phase record =
		unmeasured_phase(thread, frame->id, PT_WITHDRAWN);

	outbox_begin(&outbox, PT_PHASE, frame->start_ns, &record,
	             sizeof record);
	add_sum(&outbox, thread, frame->tally, frame->recursive);
	add_calls(&outbox, thread);
	outbox_flush(&outbox);
}

void write_interval(struct thread *thread, const char *name, size_t length,
                    uint64_t start_ns, uint32_t rss_start_kib)
{
	struct pt_phase record =
		unmeasured_phase(thread, ++thread->last_id, PT_CLOSED);

	record.wall_ns = clock_now() - start_ns;
	record.rss_start_kib = rss_start_kib;
	record.rss_end_kib = host->rss_kib();

	struct outbox outbox = open_outbox(thread);
	outbox_begin(&outbox, PT_PHASE, start_ns, &record, sizeof record);
	outbox_text(&outbox, name, length);
	outbox_flush(&outbox);
}

static void add_cut_off(struct outbox *outbox, struct thread *thread)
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
		struct ending ending = { &frame, count, end.time_ns };

		if (!frame.tally || !frame.start_ns ||
		    frame.start_ns > end.time_ns)
			continue;
		thread->frames[depth].announced = true;
		add_ended(outbox, thread, &ending, &end, PT_CUT_OFF);
	}
}

static void add_everything(struct outbox *outbox, struct thread *thread)
{
	size_t waiting =
		__atomic_exchange_n(&thread->waiting, 0, __ATOMIC_ACQUIRE);

	if (waiting > 0 && in_own_process())
		host->append(thread->outbox, waiting);
	add_calls(outbox, thread);
	if (!thread->introduced && !thread->tallies)
		return;
	add_thread(outbox, thread);
	add_sums(outbox, thread);
	add_cut_off(outbox, thread);
}

void checkpoint_last(struct thread *thread)
{
	struct outbox outbox = OUTBOX_IN(thread->outbox);

	add_everything(&outbox, thread);
	outbox_flush(&outbox);
}

void checkpoint_all(void)
{
	static char space[OUTBOX_SIZE];
	static pid_t writer;
	struct outbox outbox = OUTBOX_IN(space);
	struct thread *thread = __atomic_load_n(&all_threads, __ATOMIC_ACQUIRE);

	if (!thread ||
	    __atomic_exchange_n(&writer, own_pid, __ATOMIC_ACQUIRE) == own_pid)
		return;
	for (; thread; thread = thread->next) {
		if (thread->taken && thread->number)
			add_everything(&outbox, thread);
	}
	outbox_flush(&outbox);
	__atomic_store_n(&writer, 0, __ATOMIC_RELEASE);
}

void note_loss(enum loss loss)
{
	static const char *const sentences[] = {
		[LOSS_OF_MEMORY] = "Some phases are missing: their process had "
				   "no memory or address space to spare.",
		[LOSS_OF_DEPTH] =
			"Some phases were counted but not timed: they "
			"were nested too deeply for their stack.",
	};
	static bool noted[sizeof sentences / sizeof *sentences];

	if (!noted[loss])
		note_text(sentences[loss]);
	noted[loss] = true;
}
