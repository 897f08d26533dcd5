#ifndef PT_OUTPUT_HTML_PAGE_H
#define PT_OUTPUT_HTML_PAGE_H

/*
 * The data of the HTML page, which viewer/data.js describes and reads. Long
 * lists are rows of numbers. A string is written as its index in one shared
 * list.
 */

#include "analysis/analysis.h"
#include "base/buffer.h"
#include "io/json_writer.h"
#include "output/export/export.h"

/* About one for each pixel of a wide screen. */
enum {
	CURVE_POINTS = 2400
};

struct html_page {
	const struct export_job *job;
	const struct run *run;
	const struct analysis *analysis;
	struct json_writer json;
	int64_t shortest_phase_ns; /* see page_shortest_phase_ns() */

	struct pool pool;
	struct map indices; /* by a string's address in the pool */
	VECTOR(const char *) strings;
	struct buffer text; /* scratch of page_text() and page_words() */
	struct buffer name; /* scratch of their callers */
};

/* Escapes `text`, and writes its index in the list of strings; null for NULL.
 */
void page_text(struct html_page *page, const char *key, const char *text);

/* The same for "exit 1" or "killed by SIGKILL"; null if neither is known. */
void page_ending(struct html_page *page, const char *key, int exit_code,
                 int signal);

/* Writes a list of indices of words, quoted for a shell. */
void page_words(struct html_page *page, const char *key,
                const char *const *words);

/* Writes the list that those indices refer to. */
void page_write_strings(struct html_page *page);

/* The values, findings, notes, curves and totals. */
void page_write_summary(struct html_page *page);

/* The memory curve with its holders, and the first kill. */
void page_write_memory(struct html_page *page);

/* The totals of headers, templates and functions. */
void page_write_code(struct html_page *page);

/* How long a phase must be to fit in the page: 0 if all do. */
int64_t page_shortest_phase_ns(const struct run *run);

/* The jobs, the critical path, and the processes, phases and pauses. */
void page_write_timeline(struct html_page *page);

/* The dependencies of `jobs` jobs. `job_of_node` may hold NONE. */
void page_write_edges(struct html_page *page, const uint32_t *job_of_node,
                      uint32_t jobs);

/* The causes of a rebuild, and the costliest cause of each job. */
void page_write_rebuilds(struct html_page *page, const uint32_t *job_of_node);

#endif
