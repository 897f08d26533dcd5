/* The end of a report: which markers fired, and what was not seen. */

#include "base/buffer.h"
#include "base/numbers.h"
#include "output/report/sections.h"

#include <limits.h>

/* Wraps the text if it fits `lines`, or else cuts it. Returns the lines used.
 */
static int print_within(const struct screen *screen, enum style style,
                        const char *text, int lines)
{
	if (screen_paragraph_lines(screen, text) <= lines)
		return screen_paragraph(screen, style, "%s", text);
	screen_line(screen, style, "%s", text);
	return 1;
}

static int print_marker(const struct screen *screen,
                        const struct marker *marker, int lines)
{
	struct buffer text = { 0 };

	buffer_format(&text, "Marker %s: %s", marker->pattern,
	              marker->status == MARKER_NEVER_CALLED
	                      ? "never called"
	                      : marker_status_name(marker->status));
	if (marker->status == MARKER_FIRED) {
		buffer_add_text(&text, ", ");
		add_counted(&text, marker->calls, "call", "s");
	}
	if (marker->reason)
		buffer_format(&text, " (%s)", marker->reason);
	lines = print_within(screen,
	                     marker->status == MARKER_FIRED ? STYLE_PLAIN
	                                                    : STYLE_WARNING,
	                     text.data, lines);
	buffer_release(&text);
	return lines;
}

static void print_marker_counts(const struct screen *screen,
                                const struct run *run)
{
	size_t counts[MARKER_FIRED + 1] = { 0 };

	FOR_EACH (marker, &run->markers)
		counts[marker->status]++;
	screen_line(screen, STYLE_PLAIN,
	            "Markers: %zu fired, %zu never called, %zu unmatched, "
	            "%zu refused; see --by phase",
	            counts[MARKER_FIRED], counts[MARKER_NEVER_CALLED],
	            counts[MARKER_UNMATCHED], counts[MARKER_REFUSED]);
}

void print_markers(const struct screen *screen, const struct analysis *analysis,
                   int lines)
{
	const struct run *run = analysis->run;
	int left = (int)run->markers.count;

	if (left <= lines) {
		FOR_EACH (marker, &run->markers)
			lines -= print_marker(screen, marker, lines - --left);
		return;
	}
	FOR_EACH (marker, &run->markers) {
		if (marker->status != MARKER_FIRED && lines > 1)
			lines -= print_marker(screen, marker, 1);
	}
	print_marker_counts(screen, run);
}

static void list_warnings(const struct screen *screen,
                          const struct caveats *caveats, int lines)
{
	int left = (int)caveats->warnings.count;

	FOR_EACH (warning, &caveats->warnings) {
		if (lines == 1 && left > 1) {
			screen_line(screen, STYLE_WARNING,
			            "%d more notes on what was not seen; "
			            "`report --by role` lists all.",
			            left);
			return;
		}
		left--;
		lines -= print_within(screen, STYLE_WARNING, *warning,
		                      MAX(lines - MIN(left, 1), 1));
	}
}

void print_caveats(const struct screen *screen, const struct analysis *analysis,
                   int lines)
{
	const struct caveats *caveats = &analysis->caveats;

	if (caveats->coverage)
		lines -= print_within(
			screen, caveats->complete ? STYLE_FAINT : STYLE_WARNING,
			caveats->coverage,
			lines - (caveats->warnings.count > 0));
	if (lines > 0)
		list_warnings(screen, caveats, lines);
}

/* The build's own jobs count too: they also lengthen each other's phases. */
static bool has_long_cpu_wait(const struct analysis *analysis)
{
	int64_t wait_ns = analysis->delays.cpu_wait_ns;

	return known(wait_ns) && known(analysis->cpu_ns) &&
	       is_long_delay(wait_ns, analysis->cpu_ns + wait_ns);
}

static void print_cpu_wait(const struct screen *screen,
                           const struct analysis *analysis)
{
	int64_t wait_ns = analysis->delays.cpu_wait_ns;
	struct buffer sentence = { 0 };

	buffer_format(&sentence,
	              "Processes waited %s for a CPU and ran on one for %s. "
	              "The wall times here include that wait.",
	              human_time(wait_ns).text,
	              human_time(analysis->cpu_ns).text);
	print_within(screen, STYLE_WARNING, sentence.data, INT_MAX);
	buffer_release(&sentence);
}

void report_footnotes(const struct screen *screen,
                      const struct analysis *analysis)
{
	bool waited = has_long_cpu_wait(analysis);

	if (waited || analysis->run->markers.count > 0 ||
	    analysis->caveats.warnings.count > 0)
		screen_newline(screen);
	print_markers(screen, analysis, INT_MAX);
	if (waited)
		print_cpu_wait(screen, analysis);
	list_warnings(screen, &analysis->caveats, INT_MAX);
}
