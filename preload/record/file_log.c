#include "record/file_log.h"

#include "record/append.h"
#include "sys/bytes.h"
#include "sys/clock.h"

enum {
	MAX_ENTRY_SIZE = sizeof(struct pt_file_entry) + PATH_MAX + 1 +
	                 3 * sizeof(uint64_t)
};

uint64_t hash_more(uint64_t state, const char *bytes, size_t size)
{
	uint64_t word;

	for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
		__builtin_memcpy(&word, bytes, sizeof word);
		state = pt_mix(state, word);
	}
	while (size-- > 0)
		state = pt_mix(state, (unsigned char)*bytes++);
	return state;
}

bool file_log_is_full(const struct file_log *log)
{
	return log->dir_count == COUNT_OF(log->dirs) ||
	       log->size + MAX_ENTRY_SIZE > sizeof log->record.entries;
}

static bool is_repeated_read(struct file_log *log, uint64_t key)
{
	uint64_t *slot = &log->reads[key % COUNT_OF(log->reads)];
	bool repeated = *slot == key;

	*slot = key;
	return repeated;
}

static char *put_number(char *to, uint64_t number)
{
	__builtin_memcpy(to, &number, sizeof number);
	return to + sizeof number;
}

void file_log_add(struct file_log *log, const char *path,
                  struct file_entry entry)
{
	size_t length = length_of(path), split = dir_length(path, length);
	uint64_t dir_hash = hash_more(1, path, split);
	bool is_read = (entry.flags & PT_FILE_EVENT_MASK) == PT_FILE_READ;
	unsigned dir = 0;

	if (is_read &&
	    is_repeated_read(log, hash_more(dir_hash ^ entry.modified_ns,
	                                    path + split, length - split)))
		return;

	struct pt_file_entry *fixed = (void *)(log->record.entries + log->size);
	char *end = (char *)(fixed + 1);
	while (dir < log->dir_count && log->dirs[dir].hash != dir_hash)
		dir++;
	if (dir == log->dir_count) {
		log->dir_count++;
		log->dirs[dir].hash = dir_hash;
		log->dirs[dir].modified_ns = 0;
		end = put_bytes(end, path, split) + 1;
	}
	end = put_text(end, path + split) + 1;

	if (!is_read)
		end = put_number(end, monotonic_ns());
	if (entry.modified_ns != log->dirs[dir].modified_ns) {
		entry.flags |= PT_FILE_HAS_MODIFIED;
		end = put_number(end, entry.modified_ns);
		log->dirs[dir].modified_ns = entry.modified_ns;
	}
	if (entry.hash) {
		entry.flags |= PT_FILE_HAS_HASH;
		end = put_number(end, entry.hash);
	}
	*fixed = (struct pt_file_entry){ (uint8_t)entry.flags, (uint8_t)dir };
	log->size = (size_t)(end - log->record.entries);
}

void file_log_flush(struct file_log *log, uint64_t id)
{
	size_t body_size = sizeof log->record.fixed + log->size;

	if (log->size == 0)
		return;
	log->record.fixed.stamp = (struct pt_stamp){ id, monotonic_ns() };
	pt_seal(&log->record.header, PT_FILES, body_size);
	trace_append(&log->record, sizeof log->record.header + body_size);
	log->size = log->dir_count = 0;
}
