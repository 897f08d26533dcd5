/* Shares the lines of a screen among the sections that want them. */

#include "output/report/explanation.h"
#include "output/report/phase_views.h"
#include "output/report/sections.h"
#include "output/text/shell_word.h"

#include <limits.h>

enum {
	SCREEN_LINES = 30,
	SCREEN_COLUMNS = 80,
	SUMMARY_LINES = 20,
	CANDIDATES = 64, /* for the table of the slowest, before pruning */
	ANY = INT_MAX / 4,
};

/* In the order in which they are printed. */
enum part {
	HEADLINE,
	WAITS,
	FAILURES,
	KILLED,
	FINDINGS,
	ROLES,
	SLOWEST,
	PHASES,
	PHASE_UNITS,
	WHOLE_BUILD,
	MARKERS,
	CAVEATS,
	PART_COUNT,
};

/* Lets a part grow to so many lines, as far as the screen has room. */
struct grant {
	enum part part;
	int lines;
};

/* The most needed first. */
static const struct grant screen_grants[] = {
	{ HEADLINE, 2 },
	{ WAITS, 2 },
	{ CAVEATS, 5 },
	{ FAILURES, 1 },
	{ KILLED, 2 },
	{ ROLES, 4 },
	{ SLOWEST, 4 },
	{ FINDINGS, 2 },
	{ MARKERS, 1 },
	{ PHASES, 3 },
	{ WHOLE_BUILD, 3 },
	{ PHASES, 4 },
	{ FINDINGS, 4 },
	{ MARKERS, 4 },
	{ ROLES, 5 },
	{ FINDINGS, 6 },
	{ FAILURES, 3 },
	{ CAVEATS, 7 },
	{ PHASES, 6 },
	{ ROLES, 7 },
	{ SLOWEST, 6 },
	{ PHASES, 9 },
	{ ROLES, ANY },
	{ CAVEATS, ANY },
	{ SLOWEST, 11 },
	{ PHASE_UNITS, 18 },
	{ MARKERS, ANY },
	{ PHASES, ANY },
	{ 0 },
};

static const struct grant summary_grants[] = {
	{ HEADLINE, 2 }, { WAITS, 2 },   { CAVEATS, 5 }, { FAILURES, 2 },
	{ KILLED, 2 },   { SLOWEST, 4 }, { MARKERS, 2 }, { FINDINGS, 2 },
	{ PHASES, 4 },   { ROLES, 5 },   { SLOWEST, 6 }, { MARKERS, 4 },
	{ PHASES, 6 },   { 0 },
};

static void print_kill(const struct screen *screen, const struct page *page,
                       int lines)
{
	if (lines >= 2)
		print_killed(screen, page->run, &page->report->explanation);
}

static void print_top_findings(const struct screen *screen,
                               const struct page *page, int lines)
{
	struct explanation shortened = page->report->explanation;

	shortened.findings.count =
		MIN(shortened.findings.count, (size_t)lines / 2);
	print_findings(screen, page->run, &shortened);
}

static void print_phases(const struct screen *screen, const struct page *page,
                         int lines)
{
	print_top_phases(screen, page->run, lines);
}

/* As in Ninja's log, whose table of units would repeat that of phases. */
static bool phases_are_units(const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		if (phase->unit != phase->name)
			return false;
	}
	return true;
}

/* For profiles alone: a few tables, each with a title, a tail and a gap. */
static void print_costliest(const struct screen *screen,
                            const struct page *page, int lines)
{
	if (!page->run->traced && lines >= 6 && has_phase_units(page->run) &&
	    !phases_are_units(page->run))
		print_phase_units(screen, page->run,
		                  (size_t)MIN(lines / 6, 10));
}

static void print_whole_build(const struct screen *screen,
                              const struct page *page, int lines)
{
	const struct explanation *explanation = &page->report->explanation;

	lines -= print_cores_line(screen, page->run, explanation);
	if (lines > 0)
		lines -= print_path_line(screen, page->run, explanation);
	if (lines > 0)
		print_memory_line(screen, page->run, explanation);
}

/* An empty line stands between paragraphs. */
static const struct {
	section *print;
	enum part paragraph;
} parts[PART_COUNT] = {
	[HEADLINE] = { print_headline, HEADLINE },
	[WAITS] = { print_waits, HEADLINE },
	[FAILURES] = { print_failures, HEADLINE },
	[KILLED] = { print_kill, HEADLINE },
	[FINDINGS] = { print_top_findings, FINDINGS },
	[ROLES] = { print_roles, ROLES },
	[SLOWEST] = { print_slowest, SLOWEST },
	[PHASES] = { print_phases, PHASES },
	[PHASE_UNITS] = { print_costliest, PHASE_UNITS },
	[WHOLE_BUILD] = { print_whole_build, WHOLE_BUILD },
	[MARKERS] = { print_markers, WHOLE_BUILD },
	[CAVEATS] = { print_caveats, WHOLE_BUILD },
};

struct draft {
	char *text;
	size_t size;
	int lines;
};

struct layout {
	struct screen screen;
	struct page page;
	struct draft drafts[PART_COUNT];
	int heights[PART_COUNT]; /* as granted so far */
};

static struct draft draft_part(const struct layout *layout, enum part part,
                               int lines)
{
	struct screen screen = layout->screen;
	struct draft draft = { 0 };

	screen.out = open_memstream(&draft.text, &draft.size);
	if (!screen.out)
		return draft;
	parts[part].print(&screen, &layout->page, lines);
	fclose(screen.out);
	for (size_t i = 0; i < draft.size; i++)
		draft.lines += draft.text[i] == '\n';
	return draft;
}

/* The lines that the other parts take, and the gaps if this one is printed. */
static int lines_around(const struct layout *layout, enum part part)
{
	enum part paragraph = HEADLINE;
	int lines = 0;

	for (enum part other = 0; other < PART_COUNT; other++) {
		if (other != part && layout->heights[other] == 0)
			continue;
		lines += other == part ? 0 : layout->heights[other];
		lines += parts[other].paragraph != paragraph;
		paragraph = parts[other].paragraph;
	}
	return lines;
}

/* Keeps the earlier draft if the new one is too long. */
static void redraft(struct layout *layout, enum part part, int lines)
{
	struct draft draft = draft_part(layout, part, lines);

	if (draft.lines <= lines) {
		free(layout->drafts[part].text);
		layout->drafts[part] = draft;
	} else {
		free(draft.text);
	}
}

/* These fill any height up to their own. */
static bool is_table(enum part part)
{
	return part == ROLES || part == SLOWEST || part == PHASES;
}

/* A table is costly to draft, so it is measured once and cut at the end. */
static void offer(struct layout *layout, enum part part, int lines)
{
	if (lines <= layout->heights[part])
		return;
	if (!is_table(part))
		redraft(layout, part, lines);
	else if (!layout->drafts[part].text)
		redraft(layout, part, SCREEN_LINES);
	layout->heights[part] = MIN(lines, layout->drafts[part].lines);
}

static void share_lines(struct layout *layout, const struct grant *grants,
                        int lines)
{
	for (; grants->lines; grants++) {
		int room = lines - lines_around(layout, grants->part);

		offer(layout, grants->part, MIN(grants->lines, room));
	}
	for (enum part part = 0; part < PART_COUNT; part++) {
		if (layout->heights[part] < layout->drafts[part].lines)
			redraft(layout, part, layout->heights[part]);
	}
}

static struct layout layout_open(const struct screen *screen,
                                 const struct report *report, size_t top)
{
	const struct run *run = report->run;
	struct layout layout = { .screen = *screen };

	layout.screen.columns = MIN(screen->columns, SCREEN_COLUMNS);
	layout.page = (struct page){
		.report = report,
		.run = run,
		.roles = totals_by(run, &report->times, BY_ROLE),
		.slowest = slowest_of(run, &report->times, &report->links,
		                      top ?: CANDIDATES),
		.failures = failures_of(run),
		.caveats = caveats_of(run, &report->coverage),
		.ranks_strictly = top > 0,
	};
	/* The kill has lines of its own. */
	if (layout.page.failures.list.count == 1 &&
	    layout.page.failures.list.items[0] == report->explanation.killed)
		layout.page.failures.list.count = 0;
	if (top == 0)
		slowest_prune(&layout.page.slowest, run);
	return layout;
}

/* Prints the drafts, and releases the layout. */
static void layout_finish(struct layout *layout)
{
	enum part paragraph = HEADLINE;

	for (enum part part = 0; part < PART_COUNT; part++) {
		struct draft draft = layout->drafts[part];

		if (draft.lines > 0) {
			if (parts[part].paragraph != paragraph)
				screen_newline(&layout->screen);
			paragraph = parts[part].paragraph;
			fwrite(draft.text, 1, draft.size, layout->screen.out);
		}
		free(draft.text);
	}
	totals_release(&layout->page.roles);
	VECTOR_RELEASE(&layout->page.slowest.list);
	VECTOR_RELEASE(&layout->page.failures.list);
	caveats_release(&layout->page.caveats);
}

void report_first_screen(const struct screen *screen,
                         const struct report *report, size_t top)
{
	struct layout layout = layout_open(screen, report, top);
	int ranking = (int)MIN(top, ANY) + 1;

	if (top == 0)
		share_lines(&layout, screen_grants, SCREEN_LINES);
	for (enum part part = 0; top > 0 && part < PART_COUNT; part++) {
		bool ranks =
			part == SLOWEST || part == PHASES || part == FAILURES;

		if (part != PHASE_UNITS)
			redraft(&layout, part, ranks ? ranking : ANY);
	}
	layout_finish(&layout);
}

/* Never cut, so that it can be pasted. */
static void print_next_step(const struct screen *screen, const char *path)
{
	struct buffer line = { 0 };

	buffer_add_text(&line, "More: phasetrace report ");
	if (*path == '-')
		buffer_add_text(&line, "./");
	shell_word_add(&line, path);
	screen_newline(screen);
	screen_put(screen, STYLE_FAINT, line.data);
	screen_newline(screen);
	buffer_release(&line);
}

void report_summary(const struct screen *screen, const struct run *run,
                    size_t runs, const char *path)
{
	struct report report = report_of(run, runs, NULL);
	struct layout layout = layout_open(screen, &report, 0);

	if (layout.page.caveats.complete)
		layout.page.caveats.coverage = NULL;
	share_lines(&layout, summary_grants, SUMMARY_LINES - 2);
	layout_finish(&layout);
	report_release(&report);

	if (path)
		print_next_step(screen, path);
}
