/* The top of the report: the command and its totals, failures and findings. */

#include "base/buffer.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "model/classify/process_name.h"
#include "output/report/sections.h"
#include "output/text/distinct.h"

#define APART "   "
/* Markdown would make one space of three. */
#define MARKDOWN_APART " · "
#define ADVICE_LEAD "  "

enum {
	SHORTEST_TITLE = 12,
	MOST_COMMAND_LINES = 10,
};

static void add_title(struct buffer *title, const struct run *run)
{
	int64_t roots = 0;

	FOR_EACH (process, &run->processes)
		roots += process->parent == NONE;

	if (*run->command && (run->launched || roots <= 1))
		add_command_words(title, path_name(*run->command),
		                  run->command + 1);
	else if (run->traced && roots > 1)
		add_counted(title, roots, "command", "s");
	else if (run->traced && roots == 1)
		add_process_command(title, &run->processes.items[0]);
	else
		buffer_add_text(title, run->source ?: "");
}

static void add_values(struct buffer *text, const struct analysis *analysis,
                       const char *apart)
{
	const struct run *run = analysis->run;
	int64_t phases = 0;

	if (known(run->wall_ns))
		buffer_format(text, "%swall %s", apart,
		              human_time(run->wall_ns).text);
	if (known(analysis->cpu_ns))
		buffer_format(text, "%scpu %s", apart,
		              human_time(analysis->cpu_ns).text);
	buffer_add_text(text, apart);
	if (run->processes.count > 0 || run->traced) {
		add_counted(text, (int64_t)run->processes.count, "process",
		            "es");
		return;
	}
	FOR_EACH (phase, &run->phases)
		phases += phase->count;
	add_counted(text, phases, "phase", "s");
}

static void print_title(const struct screen *screen, const struct run *run,
                        int columns)
{
	struct buffer title = { 0 }, fitted = { 0 };

	add_title(&title, run);
	add_fitted(&fitted, buffer_text(&title), columns);
	screen_put(screen, STYLE_STRONG, buffer_text(&fitted));
	buffer_release(&title);
	buffer_release(&fitted);
}

static struct formatted ending_of(const struct run *run)
{
	return run->unfinished ? (struct formatted){ "unfinished" }
	                       : human_ending(run->exit_code, run->signal);
}

/* What the first line has for the title and the values together. */
static int room_beside(const struct screen *screen, struct formatted ending)
{
	return screen->columns - (*ending.text ? (int)strlen(APART) : 0) -
	       (int)strlen(ending.text);
}

/* The part that the first line cuts may be all that tells two runs apart. */
void print_command(const struct screen *screen, const struct analysis *analysis,
                   int lines)
{
	struct buffer title = { 0 }, values = { 0 }, fitted = { 0 };
	int room = room_beside(screen, ending_of(analysis->run));

	add_title(&title, analysis->run);
	add_values(&values, analysis, APART);
	add_escaped(&fitted, buffer_text(&title));
	if (analysis->run->traced &&
	    escaped_width(buffer_text(&fitted)) >
	            MAX(room - (int)values.size, SHORTEST_TITLE)) {
		/* Wrapping at spaces wastes some of each line. */
		int columns = MIN(lines, MOST_COMMAND_LINES) * screen->columns;

		do {
			buffer_truncate(&fitted, 0);
			buffer_add_text(&fitted, "Command: ");
			add_fitted(&fitted, buffer_text(&title), columns);
			columns -= SHORTEST_TITLE;
		} while (screen_paragraph_lines(screen, fitted.data) > lines &&
		         columns > SHORTEST_TITLE);
		screen_paragraph(screen, STYLE_PLAIN, "%s", fitted.data);
	}
	buffer_release(&title);
	buffer_release(&values);
	buffer_release(&fitted);
}

void print_headline(const struct screen *screen,
                    const struct analysis *analysis, int lines)
{
	const struct run *run = analysis->run;
	const char *apart = screen->markdown ? MARKDOWN_APART : APART;
	struct formatted ending = ending_of(run);
	struct buffer values = { 0 };

	add_values(&values, analysis, apart);

	int room = room_beside(screen, ending);
	int title = MAX(room - (int)values.size, SHORTEST_TITLE);

	print_title(screen, run, title);
	if (*ending.text) {
		screen_put(screen, STYLE_PLAIN, apart);
		screen_put(screen,
		           text_equal(ending.text, "exit 0") ? STYLE_GOOD
		                                             : STYLE_BAD,
		           ending.text);
	}
	/* On a narrow screen, drop values from the end. */
	while ((int)values.size > room - title && values.size > 0) {
		const char *last = values.data;

		for (const char *at = last; (at = strstr(at + 1, APART));)
			last = at;
		buffer_truncate(&values, (size_t)(last - values.data));
	}
	screen_put(screen, STYLE_PLAIN, buffer_text(&values));
	screen_newline(screen);
	buffer_release(&values);

	if (analysis->runs > 1 && lines > 1)
		screen_line(screen, STYLE_FAINT,
		            "Of %zu runs, this is the one with the median wall "
		            "time.",
		            analysis->runs);
}

void print_failures(const struct screen *screen,
                    const struct analysis *analysis, int lines)
{
	size_t count = analysis->failures.list.count,
	       shown = MIN(count, (size_t)lines);
	struct buffer text = { 0 };

	/* print_kills() reports this failure. */
	if (count == 1 &&
	    analysis->failures.list.items[0] == analysis->kills.first)
		return;

	struct pool strings = { 0 };
	const char **names = ALLOCATE(const char *, shown);
	for (size_t i = 0; i < shown; i++) {
		buffer_truncate(&text, 0);
		add_process_name(&text, analysis->run,
		                 run_process(analysis->run,
		                             analysis->failures.list.items[i]));
		names[i] = pool_intern(&strings, text.data);
	}
	for (size_t i = 0; i < shown; i++) {
		const struct process *process = run_process(
			analysis->run, analysis->failures.list.items[i]);

		buffer_truncate(&text, 0);
		buffer_format(
			&text, "Failed (%s",
			human_ending(process->exit_code, process->signal).text);
		if (i + 1 == shown && count > shown)
			buffer_format(
				&text, "; %s more failed too",
				human_count((int64_t)(count - shown)).text);
		buffer_add_text(&text, "): ");
		add_distinct(
			&text, names[i],
			MAX(screen->columns - (int)text.size, SHORTEST_TITLE),
			names, shown);
		screen_line(screen, STYLE_BAD, "%s", text.data);
	}
	free(names);
	pool_release(&strings);
	buffer_release(&text);
}

/* Shows whole findings, in order. Only the first may lose its advice. */
void print_findings(const struct screen *screen,
                    const struct analysis *analysis, int lines)
{
	const struct findings *findings = &analysis->findings;
	struct screen indented = *screen;

	indented.columns -= (int)strlen(ADVICE_LEAD);
	for (size_t i = 0; i < findings_shown(findings); i++) {
		const struct finding *finding = &findings->list.items[i];
		int evidence =
			screen_paragraph_lines(screen, finding->evidence);
		int advice = screen_paragraph_lines(&indented,
		                                    finding->advice ?: "");

		if (evidence + (i > 0 ? advice : 0) > lines)
			return;
		screen_paragraph(screen, STYLE_STRONG, "%s", finding->evidence);
		lines -= evidence + advice;
		if (lines >= 0 && finding->advice)
			screen_indented(screen, ADVICE_LEAD, finding->advice);
	}
}
