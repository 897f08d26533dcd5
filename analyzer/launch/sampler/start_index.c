#include "launch/sampler/start_index.h"

#include "base/hash.h"
#include "format/process_records.h"

#include <limits.h>
#include <unistd.h>

enum {
	BLOCK_SIZE = 64 << 10,
	/* We read no further into a record than this. */
	LONGEST_HEAD =
		sizeof(struct pt_header) + sizeof(struct pt_start) + PATH_MAX,
	ENTRIES_KEPT = 4096,
};

static uint64_t key_of(pid_t pid, const char *file, size_t length)
{
	return hash_bytes(pid, file, length);
}

static void add_start(struct start_index *index, const char *body, size_t size)
{
	const struct pt_start *start = (const void *)body;
	const char *file = body + sizeof *start;

	if (size < sizeof *start || start->opaque_cause != PT_NOT_OPAQUE)
		return;

	uint64_t key = key_of((pid_t)start->pid, file,
	                      strnlen(file, size - sizeof *start));
	VECTOR_PUSH(&index->entries,
	            (struct start_entry){
			    .image = start->stamp.process,
			    .time_ns = (int64_t)start->stamp.time_ns,
			    .earlier = map_get(&index->latest, key),
		    });
	map_put(&index->latest, key, index->entries.count - 1);
}

/*
 * Returns how far to advance, which is past the block after a long record.
 * Checksums are not verified: a mistake here costs only a redundant record.
 */
static size_t index_block(struct start_index *index, const char *block,
                          size_t size)
{
	size_t at = 0;

	while (at + sizeof(struct pt_header) <= size) {
		const struct pt_header *header = (const void *)(block + at);
		size_t whole = sizeof *header + pt_body_size(header);
		size_t head = MIN(whole, LONGEST_HEAD);

		if (memcmp(header->magic, PT_MAGIC, PT_MAGIC_SIZE) != 0) {
			at++;
			continue;
		}
		if (at + head > size)
			break;
		if (pt_header_kind(header) == PT_START)
			add_start(index, (const char *)(header + 1),
			          head - sizeof *header);
		at += whole;
	}
	return at;
}

void start_index_update(struct start_index *index)
{
	char block[BLOCK_SIZE];
	ssize_t size;

	if (index->entries.count > ENTRIES_KEPT)
		start_index_release(index);
	do {
		size = pread(index->fd, block, sizeof block, index->offset);
		index->offset += (off_t)index_block(index, block, MAX(size, 0));
	} while (size == sizeof block);
}

uint64_t start_index_take(struct start_index *index, pid_t pid,
                          const char *file, int64_t since_ns)
{
	uint32_t at = map_get(&index->latest, key_of(pid, file, strlen(file)));
	struct start_entry *first = NULL;

	while (at != NONE && index->entries.items[at].time_ns >= since_ns) {
		struct start_entry *entry = &index->entries.items[at];
		if (entry->image)
			first = entry;
		at = entry->earlier;
	}
	if (!first)
		return 0;

	uint64_t image = first->image;
	first->image = 0;
	return image;
}

void start_index_release(struct start_index *index)
{
	map_release(&index->latest);
	VECTOR_RELEASE(&index->entries);
}
