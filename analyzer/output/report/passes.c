/* Phases in the format of rustc's -Z time-passes. */

#include "model/classify/process_name.h"
#include "model/label.h"
#include "model/nesting.h"
#include "output/report/phase_views.h"

#include <inttypes.h>

struct ending {
	int64_t end_ns;
	int64_t start_ns;
	const struct phase *phase;
};

static int compare_endings(const void *left, const void *right)
{
	const struct ending *a = left, *b = right;

	if (a->end_ns != b->end_ns)
		return COMPARE(a->end_ns, b->end_ns);
	if (a->start_ns != b->start_ns)
		return COMPARE(b->start_ns, a->start_ns);
	return COMPARE(a->phase, b->phase);
}

static int64_t megabytes(int64_t bytes)
{
	return (bytes + (bytes < 0 ? -500000 : 500000)) / 1000000;
}

static void print_rss(FILE *out, int64_t start, int64_t end)
{
	if (known(start) && known(end))
		fprintf(out,
		        "; rss: %4" PRId64 "MB -> %4" PRId64 "MB (%+5" PRId64
		        "MB)",
		        megabytes(start), megabytes(end),
		        megabytes(end - start));
	else if (known(start))
		fprintf(out, "; rss start: %4" PRId64 "MB", megabytes(start));
	else if (known(end))
		fprintf(out, "; rss end: %4" PRId64 "MB", megabytes(end));
}

/* `process` is NULL unless the line is to name it. */
static void print_pass(const struct screen *screen, const struct phase *phase,
                       const struct process *process, struct buffer *label)
{
	int64_t time_ns = known_or(phase->wall_ns, phase->detail->cpu_ns);

	if (!known(time_ns))
		return;
	fprintf(screen->out, "time: %7.3f", (double)time_ns / SECOND);
	print_rss(screen->out, phase->detail->rss_start_bytes,
	          phase->detail->rss_end_bytes);
	fputc('\t', screen->out);
	buffer_truncate(label, 0);
	phase_label(label, phase);
	screen_print(screen, STYLE_PLAIN, "%s", buffer_text(label));
	if (process) {
		buffer_truncate(label, 0);
		add_tool_and_unit(label, process);
		screen_print(screen, STYLE_FAINT, "  %s", buffer_text(label));
	}
	screen_newline(screen);
}

static bool has_only_sums(const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		if (!phase->summed)
			return false;
	}
	return true;
}

static bool has_one_process(const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		if (phase->process != run->phases.items[0].process)
			return false;
	}
	return true;
}

void print_passes(const struct screen *screen, const struct run *run)
{
	VECTOR(struct ending) endings = { 0 };
	struct ending ending = { UNKNOWN, UNKNOWN, NULL };
	struct buffer label = { 0 };
	bool with_sums = has_only_sums(run);
	/* Scripts get rustc's format and nothing else. */
	bool with_process = screen->terminal && !has_one_process(run);

	/* A phase with no start stays after the one that its source lists. */
	FOR_EACH (phase, &run->phases) {
		if (known(phase->start_ns) && known(phase->wall_ns)) {
			ending.start_ns = phase->start_ns;
			ending.end_ns = phase_end_ns(phase);
		}
		ending.phase = phase;
		if (with_sums || !phase->summed)
			VECTOR_PUSH(&endings, ending);
	}
	VECTOR_SORT(&endings, compare_endings);
	FOR_EACH (each, &endings)
		print_pass(screen, each->phase,
		           with_process ? run_process(run, each->phase->process)
		                        : NULL,
		           &label);
	if (endings.count == 0)
		print_no_phases(screen, run);
	buffer_release(&label);
	VECTOR_RELEASE(&endings);
}
