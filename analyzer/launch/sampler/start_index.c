#include "launch/sampler/start_index.h"

#include "base/hash.h"
#include "format/process_records.h"

#include <limits.h>
#include <unistd.h>

enum {
	BLOCK_SIZE = 64 << 10,
	/* All of a record that we look at. */
	LONGEST_HEAD =
		sizeof(struct pt_header) + sizeof(struct pt_start) + PATH_MAX,
	ENTRIES_KEPT = 4096,
};

static uint64_t key_of(pid_t pid, const char *file, size_t length)
{
	return hash_bytes(pid, file, length);
}

static void enrol(struct roll *roll, const char *body, size_t size)
{
	const struct pt_start *start = (const void *)body;
	const char *file = body + sizeof *start;

	if (size < sizeof *start || start->barrier != PT_NO_BARRIER)
		return;

	uint64_t key = key_of((pid_t)start->pid, file,
	                      strnlen(file, size - sizeof *start));
	VECTOR_PUSH(&roll->entries,
	            (struct roll_entry){
			    .image = start->stamp.process,
			    .time_ns = (int64_t)start->stamp.time_ns,
			    .earlier = map_get(&roll->latest, key),
		    });
	map_put(&roll->latest, key, roll->entries.count - 1);
}

/*
 * Returns how far to advance, which is beyond the block after a long record.
 * Checksums are left to the reader: a START missed here costs only a sighting.
 */
static size_t scan(struct roll *roll, const char *block, size_t size)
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
			enrol(roll, (const char *)(header + 1),
			      head - sizeof *header);
		at += whole;
	}
	return at;
}

void roll_catch_up(struct roll *roll)
{
	char block[BLOCK_SIZE];
	ssize_t size;

	if (roll->entries.count > ENTRIES_KEPT)
		roll_release(roll);
	do {
		size = pread(roll->fd, block, sizeof block, roll->offset);
		roll->offset += (off_t)scan(roll, block, MAX(size, 0));
	} while (size == sizeof block);
}

uint64_t roll_claim(struct roll *roll, pid_t pid, const char *file,
                    int64_t since_ns)
{
	uint32_t index =
		map_get(&roll->latest, key_of(pid, file, strlen(file)));
	struct roll_entry *first = NULL;

	while (index != NONE &&
	       roll->entries.items[index].time_ns >= since_ns) {
		struct roll_entry *entry = &roll->entries.items[index];
		if (entry->image)
			first = entry;
		index = entry->earlier;
	}
	if (!first)
		return 0;

	uint64_t image = first->image;
	first->image = 0;
	return image;
}

void roll_release(struct roll *roll)
{
	map_release(&roll->latest);
	VECTOR_RELEASE(&roll->entries);
}
