#include "trace/file_records.h"

#include "format/file_records.h"

#include <limits.h>

_Static_assert((int)ACCESS_AFTER == PT_FILE_AFTER,
               "the model keeps the numbers");

struct file_decoder {
	struct run *run;
	struct bytes rest;
	struct buffer path;
	unsigned dir_count;
	struct {
		struct bytes name;
		uint64_t modified_ns;
	} dirs[PT_MAX_FILE_DIRS];
};

static bool take_bytes(struct bytes *rest, void *into, size_t size)
{
	if (rest->size < size)
		return false;
	memcpy(into, rest->data, size);
	*rest = bytes_after(*rest, size);
	return true;
}

static bool take_text(struct bytes *rest, struct bytes *text)
{
	*text = (struct bytes){ rest->data, strnlen(rest->data, rest->size) };
	if (text->size == rest->size || text->size >= PATH_MAX)
		return false;
	*rest = bytes_after(*rest, text->size + 1);
	return true;
}

/* Returns false at the end of the record, or at a malformed entry. */
static bool take_entry(struct file_decoder *decoder, struct file_access *use)
{
	struct bytes *rest = &decoder->rest, name;
	struct pt_file_entry entry;
	uint64_t time_ns = 0;

	if (!take_bytes(rest, &entry, sizeof entry) ||
	    entry.dir > decoder->dir_count)
		return false;

	typeof(&decoder->dirs[0]) dir = &decoder->dirs[entry.dir];
	if (entry.dir == decoder->dir_count) {
		decoder->dir_count++;
		dir->modified_ns = 0;
		if (!take_text(rest, &dir->name))
			return false;
	}
	use->event = entry.flags & PT_FILE_EVENT_MASK;
	use->hash = 0;
	if (use->event >= PT_FILE_EVENTS || !take_text(rest, &name) ||
	    (use->event != ACCESS_READ &&
	     !take_bytes(rest, &time_ns, sizeof time_ns)) ||
	    (entry.flags & PT_FILE_HAS_MODIFIED &&
	     !take_bytes(rest, &dir->modified_ns, sizeof dir->modified_ns)) ||
	    (entry.flags & PT_FILE_HAS_HASH &&
	     !take_bytes(rest, &use->hash, sizeof use->hash)))
		return false;

	buffer_truncate(&decoder->path, 0);
	buffer_add(&decoder->path, dir->name.data, dir->name.size);
	buffer_add(&decoder->path, name.data, name.size);
	use->path = pool_intern(&decoder->run->strings,
	                        buffer_text(&decoder->path));
	use->order = bounded(time_ns);
	use->modified_ns = MAX((int64_t)dir->modified_ns, 0);
	use->alias = entry.flags & PT_FILE_ALIAS;
	use->empty = use->hash == PT_EMPTY_FILE_HASH;
	return true;
}

void file_records_load(struct trace_state *state, const struct trace_ids *ids)
{
	struct file_decoder decoder = { .run = state->run };
	struct map forks = { 0 };

	/* A fork that went on to exec has no START under its own id. */
	FOR_EACH (lifetime, &state->lifetimes)
		map_put(&forks,
		        pt_child_id(lifetime->parent_id,
		                    (uint64_t)lifetime->start_ns),
		        lifetime->first);

	FOR_EACH (record, &state->file_records) {
		const struct pt_files *fixed = (const void *)record->body;
		struct file_access use = {
			.process = map_get(&ids->images, fixed->stamp.process)
		};

		if (use.process == NONE)
			use.process = map_get(&forks, fixed->stamp.process);
		decoder.dir_count = 0;
		decoder.rest = bytes_after(
			(struct bytes){ record->body, record->size },
			sizeof *fixed);
		while (use.process != NONE && take_entry(&decoder, &use))
			VECTOR_PUSH(&state->run->file_accesses, use);
	}
	buffer_release(&decoder.path);
	map_release(&forks);
}
