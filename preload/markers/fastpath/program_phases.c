#include "markers/fastpath/program_phases.h"

#include "markers/base/output.h"
#include "markers/fastpath/phase_stack.h"
#include "markers/phases/readings.h"

static void begin(struct thread *thread, const char *text, size_t count,
                  const char *const *args)
{
	struct name name = name_of(text ? text : "(unnamed)", SIZE_MAX);
	struct tally *tally = tally_of(thread, &name);
	struct frame *frame =
		thread->overflow ? NULL : frame_push(thread, tally);

	if (!frame) {
		thread->overflow++;
		if (tally)
			tally_count_untimed(thread, tally);
		return;
	}
	frame->by_program = true;
	for (size_t i = 0; args && i < count; i++)
		frame_add_text(thread, frame, TEXT_ARGUMENT,
		               args[i] ? args[i] : "", SIZE_MAX);
	if (tally)
		frame_start(thread, frame);
}

void program_begin(const char *name, size_t count, const char *const *args)
{
	struct thread *thread = thread_claim();

	if (!thread)
		return;
	begin(thread, name, count, args);
	thread_release(thread);
}

static void end(struct thread *thread)
{
	if (thread->overflow > 0) {
		thread->overflow--;
		return;
	}
	for (uint32_t i = thread->depth; i-- > 0;) {
		if (thread->frames[i].by_program) {
			frame_close(thread, &thread->frames[i]);
			return;
		}
	}
}

void program_end(void)
{
	struct thread *thread = thread_claim();

	if (!thread)
		return;
	end(thread);
	thread_release(thread);
}

void program_gc_begin(void)
{
	struct thread *thread = thread_claim();

	if (!thread)
		return;
	if (thread->gc_depth++ == 0)
		thread->gc_start_ns = clock_now();
	thread_release(thread);
}

static void write_pause(struct thread *thread, void *unused)
{
	(void)unused;
	gc_record(thread->gc_start_ns, clock_now() - thread->gc_start_ns, "GC",
	          NULL);
}

void program_gc_end(void)
{
	struct thread *thread = thread_claim();

	if (!thread)
		return;
	if (thread->gc_depth > 0 && --thread->gc_depth == 0)
		slow_path(thread, write_pause, NULL);
	thread_release(thread);
}
