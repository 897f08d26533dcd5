#ifndef PT_OUTPUT_REPORT_SECTIONS_H
#define PT_OUTPUT_REPORT_SECTIONS_H

/* The sections of the first screen. first_screen.c gives each its lines. */

#include "output/report/report.h"

/*
 * Prints what matters most in at most `lines` lines, which is at least 1. It
 * prints no empty line, and nothing at all if it has nothing to say.
 */
typedef void section_printer(const struct screen *screen,
                             const struct analysis *analysis, int lines);

section_printer print_headline;    /* headline.c */
section_printer print_command;     /* headline.c */
section_printer print_waits;       /* waits.c */
section_printer print_failures;    /* headline.c */
section_printer print_kills;       /* memory.c */
section_printer print_findings;    /* headline.c */
section_printer print_roles;       /* totals.c */
section_printer print_slowest;     /* slowest.c */
section_printer print_all_slowest; /* the same for --top, with duplicates */
section_printer print_top_phases;
section_printer print_busy_cores;  /* cores.c */
section_printer print_path;        /* critical_path.c */
section_printer print_peak_memory; /* memory.c */
section_printer print_markers;     /* footnotes.c */
section_printer print_phases_hint; /* hint.c */
section_printer print_caveats;     /* footnotes.c */

#endif
