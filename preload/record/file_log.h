#ifndef PT_RECORD_FILE_LOG_H
#define PT_RECORD_FILE_LOG_H

/* Builds FILES records. A zeroed log is empty. One caller at a time. */

#include "format/file_records.h"

#include <linux/limits.h>
#include <stdbool.h>

struct file_entry {
	unsigned flags; /* the event, and PT_FILE_ALIAS */
	uint64_t modified_ns;
	uint64_t hash; /* or 0 */
};

/* The fields that a short process touches come first, to share a page. */
struct file_log {
	size_t size; /* of `entries` */
	unsigned dir_count;
	struct {
		uint64_t hash;
		uint64_t modified_ns;
	} dirs[64];
	/* Hashes of recent reads: a compiler opens some headers many times. */
	uint64_t reads[128];

	struct PT_PACKED {
		struct pt_header header;
		struct pt_files fixed;
		char entries[4 * PATH_MAX];
	} record;
};

/* Whether the log must be flushed before it can take another entry. */
bool file_log_is_full(const struct file_log *log);

/* `path` is absolute, and shorter than PATH_MAX. */
void file_log_add(struct file_log *log, const char *path,
                  struct file_entry entry);

/* Appends the entries, if any, to the trace as those of the image `id`. */
void file_log_flush(struct file_log *log, uint64_t id);

/* Hashes bytes into `state`. Only the last piece may end inside a word. */
uint64_t hash_more(uint64_t state, const char *bytes, size_t size);

#endif
