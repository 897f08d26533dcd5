/* The lines that lead the report. */

#include "base/text.h"
#include "model/classify/process_name.h"
#include "output/report/sections.h"
#include "output/text/words.h"

#define APART "   "

enum {
	SHORTEST_TITLE = 12,
	NAMED_LINKERS = 2,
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

static void add_values(struct buffer *text, const struct report *report)
{
	const struct run *run = report->run;
	int64_t cpu_ns = known_or(report->coverage.total_cpu_ns,
	                          report->coverage.seen_cpu_ns);
	int64_t phases = 0;

	if (known(run->wall_ns))
		buffer_format(text, APART "wall %s",
		              human_time(run->wall_ns).text);
	if (known(cpu_ns))
		buffer_format(text, APART "cpu %s", human_time(cpu_ns).text);
	buffer_add_text(text, APART);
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

void print_headline(const struct screen *screen, const struct page *page,
                    int lines)
{
	const struct run *run = page->run;
	struct formatted ending =
		run->unfinished ? (struct formatted){ "unfinished" }
				: human_ending(run->exit_code, run->signal);
	struct buffer values = { 0 };

	add_values(&values, page->report);

	int room = screen->columns - (*ending.text ? (int)strlen(APART) : 0) -
	           (int)strlen(ending.text);
	int wanted = room - (int)values.size;
	int title = MAX(wanted, SHORTEST_TITLE);

	print_title(screen, run, title);
	if (*ending.text)
		screen_print(screen,
		             text_equal(ending.text, "exit 0") ? STYLE_GOOD
		                                               : STYLE_BAD,
		             APART "%s", ending.text);
	/* On a narrow screen the last values give way. */
	while ((int)values.size > room - title && values.size > 0) {
		const char *last = values.data;

		for (const char *at = last; (at = strstr(at + 1, APART));)
			last = at;
		buffer_truncate(&values, (size_t)(last - values.data));
	}
	screen_put(screen, STYLE_PLAIN, buffer_text(&values));
	screen_newline(screen);
	buffer_release(&values);

	if (page->report->runs > 1 && lines > 1)
		screen_line(screen, STYLE_FAINT,
		            "Of %zu runs, this is the one with the median wall "
		            "time.",
		            page->report->runs);
}

struct share {
	const char *name;
	int64_t ns;
};

/* Where linker wait went: to each linker, to LTO and to the wrappers. */
struct split {
	struct share shares[NAMED_LINKERS + 3];
	bool with_lto; /* a linker's own time includes some */
};

enum {
	OTHER_LINKERS = NAMED_LINKERS,
	LTO,
	WRAPPERS,
};

static int by_time(const void *left, const void *right)
{
	const struct share *a = left, *b = right;
	return COMPARE(b->ns, a->ns);
}

static void add_share(struct share *share, int64_t ns)
{
	share->ns = measure_add(share->ns, ns);
}

static struct split split_links(const struct run *run,
                                const struct links *links)
{
	struct split split = {
		.shares = { [OTHER_LINKERS] = { "other linkers", 0 },
		            [LTO] = { "LTO code generation", 0 },
		            [WRAPPERS] = { "wrappers", 0 } },
	};

	FOR_EACH (link, &links->list) {
		const char *tool = run_process(run, link->linker)->tool;
		struct share *share = split.shares;

		while (share < &split.shares[OTHER_LINKERS] && share->name &&
		       share->name != tool)
			share++;
		share->name = share->name ?: tool;
		add_share(share, link->linker_ns);
		add_share(&split.shares[LTO], link->lto_ns);
		add_share(&split.shares[WRAPPERS],
		          link->wait_ns - link->linker_ns -
		                  known_or(link->lto_ns, 0));
		split.with_lto |= !known(link->lto_ns);
	}
	qsort(split.shares, COUNT_OF(split.shares), sizeof *split.shares,
	      by_time);
	return split;
}

/* Adds as many shares as fit the line. */
static void add_split(struct buffer *text, struct split split, int columns)
{
	for (size_t i = 0; i < COUNT_OF(split.shares) && split.shares[i].ns > 0;
	     i++) {
		size_t before = text->size;

		buffer_format(text, "%s %s %s", i ? "," : ":",
		              human_time(split.shares[i].ns).text,
		              split.shares[i].name);
		if (i == 0 && split.with_lto)
			buffer_add_text(text, " with LTO");
		if (i > 0 && (int)text->size > columns) {
			buffer_truncate(text, before);
			break;
		}
	}
}

/* `spanned_ns` is the time during which at least one of the waits went on. */
static void add_wait(struct buffer *text, int64_t wait_ns, int64_t spanned_ns,
                     int64_t wall_ns)
{
	struct formatted share = human_share(MIN(spanned_ns, wall_ns), wall_ns);
	bool overlap = spanned_ns < wait_ns - wait_ns / 10;

	buffer_add_text(text, human_time(wait_ns).text);
	if (*share.text)
		buffer_format(text, " (%s%s of wall)",
		              overlap ? "overlapping, " : "", share.text);
}

static bool has_role(const struct page *page, enum role role)
{
	FOR_EACH (total, &page->roles.list) {
		if (total->name == role_name(role))
			return true;
	}
	return false;
}

static bool describe_linking(struct buffer *text, const struct page *page,
                             int columns)
{
	const struct links *links = &page->report->links;

	if (links->list.count == 0) {
		if (page->report->coverage.hides_links)
			buffer_add_text(text, "Linker wait is unknown: any "
			                      "link was out of sight");
		else if (has_role(page, ROLE_COMPILE) && page->run->traced)
			buffer_add_text(text, "No link was seen");
		return text->size > 0;
	}

	buffer_add_text(text, "Linker wait ");
	add_wait(text, links->linker_wait_ns, links->linking_ns,
	         page->run->wall_ns);
	if (links->list.count > 1)
		buffer_format(text, " in %s links",
		              human_count((int64_t)links->list.count).text);
	add_split(text, split_links(page->run, links), columns);
	return true;
}

void print_waits(const struct screen *screen, const struct page *page,
                 int lines)
{
	const struct links *links = &page->report->links;
	struct buffer text = { 0 };

	if (describe_linking(&text, page, screen->columns)) {
		screen_line(screen,
		            links->list.count ? STYLE_STRONG : STYLE_PLAIN,
		            "%s", text.data);
		lines--;
	}
	if (links->assembler_wait_ns > 0 && lines > 0) {
		buffer_truncate(&text, 0);
		add_wait(&text, links->assembler_wait_ns, links->assembling_ns,
		         page->run->wall_ns);
		screen_line(screen, STYLE_PLAIN, "Assembler wait %s",
		            text.data);
	}
	buffer_release(&text);
}

void print_failures(const struct screen *screen, const struct page *page,
                    int lines)
{
	size_t count = page->failures.list.count,
	       shown = MIN(count, (size_t)lines);
	struct buffer text = { 0 };

	for (size_t i = 0; i < shown; i++) {
		const struct process *process =
			run_process(page->run, page->failures.list.items[i]);

		buffer_truncate(&text, 0);
		buffer_format(
			&text, "Failed (%s",
			human_ending(process->exit_code, process->signal).text);
		if (i + 1 == shown && count > shown)
			buffer_format(
				&text, "; %s more failed too",
				human_count((int64_t)(count - shown)).text);
		buffer_add_text(&text, "): ");
		add_process_name(&text, page->run, process);
		screen_line(screen, STYLE_BAD, "%s", text.data);
	}
	buffer_release(&text);
}
