/* Memory at the peak, and at the moment when SIGKILL ended a process. */

#include "base/buffer.h"
#include "base/escape.h"
#include "base/numbers.h"
#include "model/chain.h"
#include "model/classify/process_name.h"
#include "output/report/sections.h"
#include "output/text/sparkline.h"
#include "output/text/table.h"

enum {
	NAME_COLUMNS = 32,
	MIN_NAME_COLUMNS = 16,
};

static const char how_estimated[] =
	"This run has no samples, so each process is taken to hold its own "
	"peak whenever it is not waiting for a child. `phasetrace run` samples "
	"memory.";

static void add_name(struct buffer *text, const struct process *process,
                     int columns)
{
	struct buffer name = { 0 };

	add_brief_name(&name, process);
	add_fitted(text, buffer_text(&name), columns);
	buffer_release(&name);
}

/* Adds the largest holders but `except`, as many as fit the screen. */
static void add_holders(struct buffer *line, const struct screen *screen,
                        const struct run *run, const struct holders *holders,
                        uint32_t except)
{
	size_t left = holders->list.count - (except != NONE), shown = 0;
	int room = screen->columns - escaped_width(buffer_text(line)) -
	           (int)sizeof " 999 MB, 999 more";

	FOR_EACH (holder, &holders->list) {
		size_t before = line->size;

		if (holder->process == except)
			continue;
		buffer_add_text(line, shown > 0 ? ", " : "");
		add_name(line, run_process(run, holder->process),
		         shown > 0 ? NAME_COLUMNS
		                   : MAX(room, MIN_NAME_COLUMNS));
		if (holder->bytes > 0)
			buffer_format(line, " %s",
			              human_size(holder->bytes).text);

		int reserved = left > 1 ? (int)sizeof ", 999 more" : 0;
		if (shown > 0 && escaped_width(buffer_text(line)) + reserved >
		                         screen->columns) {
			buffer_truncate(line, before);
			buffer_format(line, ", %s more",
			              human_count((int64_t)left).text);
			return;
		}
		shown++;
		left--;
	}
}

static void add_peak(struct buffer *line, const struct memory_use *memory)
{
	buffer_format(line, "Peak memory %s%s at %s",
	              human_size(memory->peak_bytes).text,
	              memory->estimated ? " (estimated)" : "",
	              human_time(memory->at_ns).text);
}

void print_peak_memory(const struct screen *screen,
                       const struct analysis *analysis, int lines)
{
	const struct run *run = analysis->run;
	struct buffer line = { 0 };

	(void)lines;
	if (!known(analysis->memory.peak_bytes))
		return;
	add_peak(&line, &analysis->memory);
	buffer_add_text(&line, ": ");
	add_holders(&line, screen, run, &analysis->memory.holders, NONE);
	screen_line(screen, STYLE_PLAIN, "%s", buffer_text(&line));
	buffer_release(&line);
}

static void print_victim(const struct screen *screen,
                         const struct analysis *analysis)
{
	const struct run *run = analysis->run;
	const struct process *victim = run_process(run, analysis->kills.first);
	struct buffer line = { 0 };

	add_name(&line, victim, NAME_COLUMNS);
	buffer_format(&line, " was killed by SIGKILL at %s",
	              human_time(victim->end_ns).text);
	FOR_EACH (holder, &analysis->kills.running.list) {
		if (holder->process == analysis->kills.first &&
		    holder->bytes > 0)
			buffer_format(&line, ", holding %s",
			              human_size(holder->bytes).text);
	}
	if (analysis->kills.count > 1)
		buffer_format(&line, " (first of %s)",
		              human_count((int64_t)analysis->kills.count).text);
	screen_line(screen, STYLE_BAD, "%s", buffer_text(&line));
	buffer_release(&line);
}

void print_kills(const struct screen *screen, const struct analysis *analysis,
                 int lines)
{
	const struct run *run = analysis->run;
	struct buffer line = { 0 };

	if (analysis->kills.first == NONE || lines < 2)
		return;
	print_victim(screen, analysis);
	if (analysis->kills.running.list.count < 2)
		return;

	buffer_add_text(&line, "Running then: ");
	add_holders(&line, screen, run, &analysis->kills.running,
	            analysis->kills.first);
	screen_line(screen, STYLE_PLAIN, "%s", buffer_text(&line));
	buffer_release(&line);
}

static bool waits(const struct run *run, const struct process *process,
                  int64_t time_ns)
{
	FOR_EACH_CHILD (child, run, process) {
		if (!child->in_place && child->start_ns <= time_ns &&
		    chain_tail(run, child)->end_ns >= time_ns)
			return true;
	}
	return false;
}

static void print_holders(const struct screen *screen, const struct run *run,
                          const struct holders *holders, int64_t time_ns,
                          size_t top)
{
	static const struct column columns[] = {
		{ "process", COLUMN_NAME },  { "role", COLUMN_TEXT },
		{ "memory", COLUMN_NUMBER }, { "share", COLUMN_NUMBER },
		{ "state", COLUMN_TEXT },    { "", COLUMN_BAR },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));
	struct buffer name = { 0 };
	int64_t total = 0;

	FOR_EACH (holder, &holders->list)
		total = measure_add(total, holder->bytes);
	for (size_t i = 0; i < MIN(top, holders->list.count); i++) {
		const struct holder *holder = &holders->list.items[i];
		const struct process *process =
			run_process(run, holder->process);
		int64_t bytes = holder->bytes > 0 ? holder->bytes : UNKNOWN;

		buffer_truncate(&name, 0);
		add_brief_name(&name, process);
		table_cell(table, buffer_text(&name));
		table_cell(table, role_name(process->role));
		table_cell(table, human_size(bytes).text);
		table_cell(table, human_share(bytes, total).text);
		table_cell(table, waits(run, process, time_ns) ? "waiting"
		                                               : "running");
		table_bar(table, holder->bytes, total);
	}
	table_finish(table, screen);
	buffer_release(&name);
	print_left_out(screen, holders->list.count, top);
}

static void print_peak(const struct screen *screen, const struct run *run,
                       const struct memory_use *memory, size_t top)
{
	int64_t bytes[SPARKLINE_COLUMNS];
	double shares[SPARKLINE_COLUMNS];
	struct buffer line = { 0 };

	memory_over_time(run, bytes, SPARKLINE_COLUMNS);
	for (size_t i = 0; i < SPARKLINE_COLUMNS; i++)
		shares[i] = (double)bytes[i] / (double)memory->peak_bytes;
	add_peak(&line, memory);
	buffer_add_text(&line, "  ");
	add_sparkline(&line, screen, shares);
	screen_line(screen, STYLE_STRONG, "%s", buffer_text(&line));
	buffer_release(&line);

	print_holders(screen, run, &memory->holders, memory->at_ns, top);
	if (memory->estimated)
		screen_paragraph(screen, STYLE_FAINT, "%s", how_estimated);
}

void report_memory(const struct screen *screen, const struct analysis *analysis,
                   size_t top)
{
	const struct run *run = analysis->run;

	if (known(analysis->memory.peak_bytes))
		print_peak(screen, run, &analysis->memory, top);
	else
		screen_paragraph(screen, STYLE_PLAIN,
		                 "No memory use is on record.");
	if (analysis->kills.first == NONE)
		return;

	screen_newline(screen);
	print_victim(screen, analysis);
	print_holders(screen, run, &analysis->kills.running,
	              run_process(run, analysis->kills.first)->end_ns, top);
}
