#ifndef PT_OUTPUT_REPORT_EXPLANATION_H
#define PT_OUTPUT_REPORT_EXPLANATION_H

/*
 * The parts of the text report that explain a build. Each returns the number of
 * lines that it printed: 0 if it has nothing to say. None prints a blank line.
 */

#include "analysis/explanation.h"
#include "base/buffer.h"
#include "output/text/screen.h"

/* Adds a finding as one plain sentence, with its evidence and its stake. */
void finding_sentence(struct buffer *sentence, const struct run *run,
                      const struct finding *finding);

/* For the first screen. At 80 columns, two lines for each finding at most. */
int print_findings(const struct screen *screen, const struct run *run,
                   const struct explanation *explanation);

/* For the first screen: one line each. */
int print_cores_line(const struct screen *screen, const struct run *run,
                     const struct explanation *explanation);
int print_path_line(const struct screen *screen, const struct run *run,
                    const struct explanation *explanation);
int print_memory_line(const struct screen *screen, const struct run *run,
                      const struct explanation *explanation);

/* For the first screen: what SIGKILL ended, and what ran then. Two lines. */
int print_killed(const struct screen *screen, const struct run *run,
                 const struct explanation *explanation);

/* Views of their own, of at most `top` rows in each table. */
void print_path_view(const struct screen *screen, const struct run *run,
                     const struct explanation *explanation, size_t top);
void print_memory_view(const struct screen *screen, const struct run *run,
                       const struct explanation *explanation, size_t top);

#endif
