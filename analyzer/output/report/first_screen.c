/*
 * Lays out the first screen and the summary. Each section is printed into a
 * draft in memory, and printed again whenever it is granted more lines.
 */

#include "output/report/phase_views.h"
#include "output/report/sections.h"
#include "output/text/shell_word.h"

#include <limits.h>

enum {
	SCREEN_LINES = 30,
	SCREEN_COLUMNS = 80,
	SUMMARY_LINES = 20,
	ANY = INT_MAX / 4,
};

/* In the order in which they are printed. */
enum section {
	HEADLINE,
	WAITS,
	FAILURES,
	KILLED,
	FINDINGS,
	ROLES,
	SLOWEST,
	PHASES,
	PHASE_UNITS,
	COMMAND,
	CORES,
	PATH,
	MEMORY,
	MARKERS,
	HINT,
	CAVEATS,
	SECTION_COUNT,
};

/* Lets a section grow to so many lines, as far as the screen has room. */
struct grant {
	enum section section;
	int lines;
};

/* Granted in this order, until the screen is full. */
static const struct grant screen_grants[] = {
	{ HEADLINE, 2 },     { WAITS, 2 },
	{ CAVEATS, 5 },      { FAILURES, 1 },
	{ KILLED, 2 },       { ROLES, 4 },
	{ SLOWEST, 4 },      { FINDINGS, 5 },
	{ MARKERS, 1 },      { PHASES, 3 },
	{ CORES, 1 },        { PATH, 2 },
	{ MEMORY, 1 },       { HINT, 1 },
	{ COMMAND, 1 },      { PHASES, 4 },
	{ FINDINGS, 8 },     { MARKERS, 4 },
	{ ROLES, 5 },        { FINDINGS, 12 },
	{ FAILURES, 3 },     { CAVEATS, 7 },
	{ COMMAND, 3 },      { PHASES, 6 },
	{ ROLES, 7 },        { SLOWEST, 6 },
	{ PHASES, 9 },       { ROLES, ANY },
	{ CAVEATS, ANY },    { SLOWEST, 11 },
	{ PHASE_UNITS, 18 }, { MARKERS, ANY },
	{ PHASES, ANY },     { 0 },
};

static const struct grant summary_grants[] = {
	{ HEADLINE, 2 }, { WAITS, 2 },   { CAVEATS, 5 }, { FAILURES, 2 },
	{ KILLED, 2 },   { SLOWEST, 4 }, { MARKERS, 2 }, { FINDINGS, 5 },
	{ PHASES, 4 },   { ROLES, 5 },   { SLOWEST, 6 }, { MARKERS, 4 },
	{ PHASES, 6 },   { 0 },
};

/* True for Ninja's log, where a table of units would repeat the phases. */
static bool phases_are_units(const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		if (phase->unit != phase->name)
			return false;
	}
	return true;
}

/* Only for profiles. There are several tables, and each takes 3 extra lines. */
static void print_costliest(const struct screen *screen,
                            const struct analysis *analysis, int lines)
{
	if (!analysis->run->traced && lines >= 6 &&
	    !phases_are_units(analysis->run))
		print_phase_units(screen, analysis, (size_t)MIN(lines / 6, 10));
}

/* An empty line stands between paragraphs. */
static const struct {
	section_printer *print;
	enum section paragraph; /* the first section of its paragraph */
} sections[SECTION_COUNT] = {
	[HEADLINE] = { print_headline, HEADLINE },
	[WAITS] = { print_waits, HEADLINE },
	[FAILURES] = { print_failures, HEADLINE },
	[KILLED] = { print_kills, HEADLINE },
	[FINDINGS] = { print_findings, FINDINGS },
	[ROLES] = { print_roles, ROLES },
	[SLOWEST] = { print_slowest, SLOWEST },
	[PHASES] = { print_top_phases, PHASES },
	[PHASE_UNITS] = { print_costliest, PHASE_UNITS },
	[COMMAND] = { print_command, COMMAND },
	[CORES] = { print_busy_cores, COMMAND },
	[PATH] = { print_path, COMMAND },
	[MEMORY] = { print_peak_memory, COMMAND },
	[MARKERS] = { print_markers, COMMAND },
	[HINT] = { print_phases_hint, COMMAND },
	[CAVEATS] = { print_caveats, COMMAND },
};

struct draft {
	char *text;
	size_t size;
	int lines;
};

struct layout {
	struct screen screen;
	const struct analysis *analysis;
	bool has_top; /* the user said how many rows to show */
	struct draft drafts[SECTION_COUNT];
	int heights[SECTION_COUNT]; /* as granted so far */
};

static struct draft draft_section(const struct layout *layout,
                                  enum section section, int lines)
{
	struct screen screen = layout->screen;
	struct draft draft = { 0 };

	screen.out = open_memstream(&draft.text, &draft.size);
	if (!screen.out)
		return draft;
	if (section == SLOWEST && layout->has_top)
		print_all_slowest(&screen, layout->analysis, lines);
	else
		sections[section].print(&screen, layout->analysis, lines);
	fclose(screen.out);
	for (size_t i = 0; i < draft.size; i++)
		draft.lines += draft.text[i] == '\n';
	return draft;
}

/* The lines of all other sections, plus the empty lines between paragraphs. */
static int lines_around(const struct layout *layout, enum section section)
{
	enum section paragraph = HEADLINE;
	int lines = 0;

	for (enum section other = 0; other < SECTION_COUNT; other++) {
		if (other != section && layout->heights[other] == 0)
			continue;
		lines += other == section ? 0 : layout->heights[other];
		lines += sections[other].paragraph != paragraph;
		paragraph = sections[other].paragraph;
	}
	return lines;
}

/* Keeps the earlier draft if the new one is too long. */
static void redraft(struct layout *layout, enum section section, int lines)
{
	struct draft draft = draft_section(layout, section, lines);

	if (draft.lines <= lines) {
		free(layout->drafts[section].text);
		layout->drafts[section] = draft;
	} else {
		free(draft.text);
	}
}

/* A table can be cut to any height. */
static bool is_table(enum section section)
{
	return section == ROLES || section == SLOWEST || section == PHASES;
}

/* A table is costly to draft, so it is measured once and cut at the end. */
static void offer(struct layout *layout, enum section section, int lines)
{
	if (lines <= layout->heights[section])
		return;
	if (!is_table(section))
		redraft(layout, section, lines);
	else if (!layout->drafts[section].text)
		redraft(layout, section, SCREEN_LINES);
	layout->heights[section] = MIN(lines, layout->drafts[section].lines);
}

static void share_lines(struct layout *layout, const struct grant *grants,
                        int lines)
{
	for (; grants->lines; grants++) {
		int room = lines - lines_around(layout, grants->section);

		offer(layout, grants->section, MIN(grants->lines, room));
	}
	for (enum section section = 0; section < SECTION_COUNT; section++) {
		if (layout->heights[section] < layout->drafts[section].lines)
			redraft(layout, section, layout->heights[section]);
	}
}

static struct layout layout_open(const struct screen *screen,
                                 const struct analysis *analysis, size_t top)
{
	struct layout layout = { *screen, analysis, .has_top = top > 0 };

	layout.screen.columns = MIN(screen->columns, SCREEN_COLUMNS);
	layout.screen.unbounded = false;
	return layout;
}

/* Prints the drafts, and releases the layout. */
static void layout_finish(struct layout *layout)
{
	enum section paragraph = HEADLINE;

	for (enum section section = 0; section < SECTION_COUNT; section++) {
		struct draft draft = layout->drafts[section];

		if (draft.lines > 0) {
			if (sections[section].paragraph != paragraph)
				screen_newline(&layout->screen);
			paragraph = sections[section].paragraph;
			fwrite(draft.text, 1, draft.size, layout->screen.out);
		}
		free(draft.text);
	}
}

void report_first_screen(const struct screen *screen,
                         const struct analysis *analysis, size_t top)
{
	struct layout layout = layout_open(screen, analysis, top);
	int ranking = (int)MIN(top, ANY) + 1;

	if (top == 0)
		share_lines(&layout, screen_grants, SCREEN_LINES);
	for (enum section section = 0; top > 0 && section < SECTION_COUNT;
	     section++) {
		bool ranks = section == SLOWEST || section == PHASES ||
		             section == FAILURES;

		if (section != PHASE_UNITS)
			redraft(&layout, section, ranks ? ranking : ANY);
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
	struct analysis analysis = analyze(run, runs);
	struct layout layout = layout_open(screen, &analysis, 0);

	/* The summary mentions coverage only when it is poor. */
	if (analysis.caveats.complete)
		analysis.caveats.coverage = NULL;
	share_lines(&layout, summary_grants, SUMMARY_LINES - 2);
	layout_finish(&layout);
	analysis_release(&analysis);

	if (path)
		print_next_step(screen, path);
}
