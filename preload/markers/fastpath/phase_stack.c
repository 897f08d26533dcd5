#include "markers/fastpath/phase_stack.h"

#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/phases/checkpoint.h"
#include "markers/phases/readings.h"

/* A compiler runs 100,000s of passes, and is seldom idle between readings. */
enum {
	FREQUENT_READING_LIFETIME_NS = 4 * 1000 * 1000
};

struct name name_of(const char *text, size_t limit)
{
	uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
	size_t length = 0;

	if (limit > MAX_NAME_LENGTH)
		limit = MAX_NAME_LENGTH;
	for (; length < limit && text[length]; length++)
		hash = (hash ^ (unsigned char)text[length]) * 0x100000001b3;
	return (struct name){ text, length, hash };
}

/* Volatile, so that no compiler turns it into a call of memmove. */
static void copy_down(void *to, const void *from, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((volatile char *)to)[i] = ((const char *)from)[i];
}

static void add_tally(struct thread *thread, void *data)
{
	const struct name *name = data;
	struct tally *tally =
		arena_alloc(&thread->arena, sizeof *tally + name->length + 1);

	if (!tally || !table_put(&thread->tallies_by_name, name->hash, tally)) {
		note_loss(LOSS_NO_MEMORY);
		return;
	}
	copy_down(tally->name, name->text, name->length);
	tally->next = thread->tallies;
	__atomic_store_n(&thread->tallies, tally, __ATOMIC_RELEASE);
	thread->wants_checkpoint = true;
}

struct tally *tally_new(struct thread *thread, const struct name *name)
{
	slow_path(thread, add_tally, (void *)name);
	return table_get(&thread->tallies_by_name, name->hash);
}

static void note_depth(struct thread *thread, void *unused)
{
	(void)thread, (void)unused;
	note_loss(LOSS_TOO_DEEP);
}

void tally_count_untimed(struct thread *thread, struct tally *tally)
{
	static bool noted;

	tally->sums[tally->open > 0].count++;
	if (tally->open == 0 && !noted) {
		noted = true;
		slow_path(thread, note_depth, NULL);
	}
}

struct frame *frame_push(struct thread *thread, struct tally *tally)
{
	if (thread->depth == MAX_DEPTH)
		return NULL;

	struct frame *frame = &thread->frames[thread->depth];
	frame->tally = tally;
	frame->stack = 0;
	frame->hook = NULL;
	frame->stack_used = thread->depth ? frame[-1].stack_used : 0;
	frame->id = ++thread->last_id;
	frame->start_ns = frame->stop_ns = 0;
	frame->children_ns = frame->summed_ns = 0;
	frame->text_size = 0;
	frame->recursive = tally && tally->open++ > 0;
	frame->listed = frame->frequent = frame->tentative = false;
	frame->written = frame->by_program = false;
	__atomic_store_n(&thread->depth, thread->depth + 1, __ATOMIC_RELEASE);
	return frame;
}

/* Only the last text in thread->text can grow. Returns false if it is full. */
static bool move_text_to_top(struct thread *thread, struct frame *frame)
{
	if (frame->text_size > 0 &&
	    frame->text_start + frame->text_size == thread->text_size)
		return true;
	if (frame->text_size > THREAD_TEXT_SIZE - thread->text_size)
		return false;
	copy_down(thread->text + thread->text_size,
	          thread->text + frame->text_start, frame->text_size);
	frame->text_start = thread->text_size;
	thread->text_size += frame->text_size;
	return true;
}

void frame_add_text(struct thread *thread, struct frame *frame,
                    enum text_tag tag, const char *text, size_t limit)
{
	if (!move_text_to_top(thread, frame))
		return;

	size_t room = THREAD_TEXT_SIZE - thread->text_size;
	if (room > MAX_PHASE_TEXT - frame->text_size)
		room = MAX_PHASE_TEXT - frame->text_size;
	if (room < 2)
		return;
	if (limit > room - 2)
		limit = room - 2;

	char *copy = thread->text + thread->text_size;
	uint32_t size = 0;
	copy[size++] = (char)tag;
	while (limit-- > 0 && *text)
		copy[size++] = *text++;
	copy[size++] = '\0';
	frame->text_size += size;
	thread->text_size += size;
}

static void refresh_reading(struct thread *thread, void *earlier)
{
	thread->reading = reading_take(earlier);
	thread->wants_checkpoint = true;
}

static void read_counter(struct thread *thread, void *count)
{
	*(uint64_t *)count = counter_read(&thread->perf);
}

static void take_start(struct thread *thread, struct frame *frame,
                       uint64_t now_ns)
{
	frame->start.time_ns = thread->reading.time_ns;
	frame->start.cpu_ns = thread->reading.cpu_ns;
	frame->start.user_ns = thread->reading.user_ns;
	frame->start.rss_kib = thread->reading.rss_kib;
	frame->gc_start_ns = __atomic_load_n(&gc_total_ns, __ATOMIC_RELAXED);
	frame->start_ns = now_ns;
}

static bool is_fresh(const struct reading *reading, const struct frame *frame,
                     uint64_t now_ns)
{
	if (frame->frequent)
		return now_ns - reading->time_ns < FREQUENT_READING_LIFETIME_NS;
	return !frame->listed &&
	       now_ns - reading->rss_time_ns < reading_lifetime_ns;
}

void frame_start(struct thread *thread, struct frame *frame)
{
	uint64_t now_ns = stopwatch_read(&thread->watch);

	if (!is_fresh(&thread->reading, frame, now_ns)) {
		slow_path(thread, refresh_reading,
		          frame->frequent ? &thread->reading : NULL);
		now_ns = stopwatch_read(&thread->watch);
	}
	take_start(thread, frame, now_ns);
	if (thread->wants_checkpoint) {
		thread->wants_checkpoint = false;
		if (now_ns >= thread->next_checkpoint_ns) {
			slow_path(thread, checkpoint, NULL);
			frame->start_ns = stopwatch_read(&thread->watch);
		}
	}
	if (counting)
		slow_path(thread, read_counter, &frame->counter_start);
}

static void release_text(struct thread *thread, uint32_t start, uint32_t size)
{
	if (start + size == thread->text_size)
		thread->text_size = start;
	if (thread->depth == 0)
		thread->text_size = 0;
}

static void remove_frame(struct thread *thread, struct frame *frame)
{
	struct frame *top = &thread->frames[--thread->depth];
	uint32_t text_start = frame->text_start, text_size = frame->text_size;

	if (frame->tally)
		frame->tally->open--;
	if (frame != top)
		copy_down(frame, frame + 1,
		          (size_t)(top - frame) * sizeof *frame);
	if (text_size > 0)
		release_text(thread, text_start, text_size);
}

void frames_recover(struct thread *thread)
{
	if (thread->depth > 0) {
		const struct frame *top = &thread->frames[thread->depth - 1];

		if (!top->stack && !top->start_ns)
			thread->depth--;
	}
	for (struct tally *tally = thread->tallies; tally; tally = tally->next)
		tally->open = 0;
	for (uint32_t i = 0; i < thread->depth; i++) {
		if (thread->frames[i].tally)
			thread->frames[i].tally->open++;
	}
	thread_release(thread);
}

static void credit_parent(struct thread *thread, struct frame *frame,
                          uint64_t children_ns, uint64_t summed_ns)
{
	if (frame != thread->frames) {
		frame[-1].children_ns += children_ns;
		frame[-1].summed_ns += summed_ns;
	}
}

void frame_discard(struct thread *thread, struct frame *frame)
{
	if (frame->written)
		slow_path(thread, write_withdrawal, frame);
	credit_parent(thread, frame, frame->children_ns, frame->summed_ns);
	remove_frame(thread, frame);
}

static void add_to_sum(const struct frame *frame,
                       const struct phase_end *ending)
{
	struct sum *sum = &frame->tally->sums[frame->recursive];
	uint64_t wall_ns = ending->time_ns - frame->start_ns;
	uint64_t gc_ns = __atomic_load_n(&gc_total_ns, __ATOMIC_RELAXED) -
	                 frame->gc_start_ns;

	sum->count++;
	sum->wall_ns += wall_ns;
	if (wall_ns > frame->children_ns)
		sum->self_ns += wall_ns - frame->children_ns;
	sum->gc_ns += gc_ns < wall_ns ? gc_ns : wall_ns;
	if (!counting)
		return;
	if (ending->count == PT_UNMEASURED || sum->counted == PT_UNMEASURED)
		sum->counted = PT_UNMEASURED;
	else
		sum->counted += ending->count - frame->counter_start;
}

void frame_close(struct thread *thread, struct frame *frame)
{
	struct phase_end ending = { frame, PT_UNMEASURED, 0 };

	if (!frame->tally || !frame->start_ns) {
		frame_discard(thread, frame);
		return;
	}
	if (counting)
		slow_path(thread, read_counter, &ending.count);
	ending.time_ns = frame->stop_ns ? frame->stop_ns
	                                : stopwatch_read(&thread->watch);

	uint64_t wall_ns = ending.time_ns - frame->start_ns;
	if (frame->listed || wall_ns >= granularity_ns) {
		slow_path(thread, write_closed, &ending);
		credit_parent(thread, frame, wall_ns, 0);
	} else {
		add_to_sum(frame, &ending);
		if (frame->written)
			slow_path(thread, write_withdrawal, frame);
		/* The reader counts listed children under the parent. */
		uint64_t listed_ns = frame->children_ns - frame->summed_ns;
		credit_parent(thread, frame, wall_ns,
		              wall_ns > listed_ns ? wall_ns - listed_ns : 0);
	}
	remove_frame(thread, frame);
}
