#ifndef PT_OUTPUT_HTML_PAGE_H
#define PT_OUTPUT_HTML_PAGE_H

/*
 * The data of the HTML page, which viewer/data.js describes and reads. Long
 * lists are rows of numbers, with an index into one list for each string.
 */

#include "analysis/totals/times.h"
#include "base/buffer.h"
#include "io/json_writer.h"
#include "output/export/export.h"
#include "output/export/story.h"

struct page {
	const struct export_job *job;
	const struct run *run;
	const struct story *story;
	struct json_writer json;
	struct times times;

	struct pool pool;
	struct map indices; /* by a string's address in the pool */
	VECTOR(const char *) strings;
	struct buffer text; /* scratch */
};

/* Writes the index of `text`, made escaped; null for NULL. */
void page_text(struct page *page, const char *key, const char *text);

/* Writes a list of indices of words, quoted for a shell. */
void page_words(struct page *page, const char *key, const char *const *words);

/* Writes the list that those indices refer to. */
void page_write_strings(struct page *page);

/* The values, findings, notes, curves and totals. */
void page_write_summary(struct page *page);

/* The jobs, the critical path, and the processes, phases and pauses. */
void page_write_timeline(struct page *page);

#endif
