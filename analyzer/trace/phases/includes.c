/* Reads a compile's #includes and templates. Paths stay as it wrote them. */

#include "trace/phases/phase_reader.h"

#include "format/include_records.h"

#include <limits.h>

struct include_reader {
	struct run *run;
	uint32_t process;
	struct bytes rest;
	struct buffer spelled; /* the last new path */
	VECTOR(const char *) paths;
	VECTOR(uint32_t) includers; /* the open include at each depth */
};

/* Every number in the record fits 32 bits. */
static bool take_number(struct include_reader *reader, uint32_t *number)
{
	uint64_t value;
	bool taken = take_varint(&reader->rest, &value);

	*number = (uint32_t)value;
	return taken && value <= UINT32_MAX;
}

static const char *take_new_path(struct include_reader *reader)
{
	uint32_t shared;

	if (!take_number(reader, &shared) || shared > reader->spelled.size)
		return NULL;

	size_t length = strnlen(reader->rest.data, reader->rest.size);
	if (length == reader->rest.size || shared + length >= PATH_MAX)
		return NULL;
	buffer_truncate(&reader->spelled, shared);
	buffer_add(&reader->spelled, reader->rest.data, length);
	reader->rest.data += length + 1;
	reader->rest.size -= length + 1;
	return pool_intern(&reader->run->strings,
	                   buffer_text(&reader->spelled));
}

static const char *take_path(struct include_reader *reader)
{
	uint32_t number;

	if (!take_number(reader, &number) || number > reader->paths.count)
		return NULL;
	if (number)
		return reader->paths.items[number - 1];
	return *VECTOR_PUSH(&reader->paths, take_new_path(reader));
}

static bool take_include(struct include_reader *reader)
{
	struct run *run = reader->run;
	struct include include = { .process = reader->process };
	uint32_t place, line;

	if (!take_number(reader, &place) || !take_number(reader, &line))
		return false;

	uint32_t depth = place / 2;
	include.skipped = place % 2;
	if (depth > reader->includers.count ||
	    (!include.skipped && !take_number(reader, &include.self_us)) ||
	    !(include.path = take_path(reader)))
		return false;
	include.line = line <= MAX_INCLUDE_LINE ? line : 0;
	include.includer = depth ? reader->includers.items[depth - 1] : NONE;
	reader->includers.count = depth;
	if (!include.skipped)
		VECTOR_PUSH(&reader->includers, (uint32_t)run->includes.count);
	VECTOR_PUSH(&run->includes, include);
	return true;
}

/* A malformed record is dropped whole, as is a second one of a process. */
void handle_includes(struct phase_reader *phases, struct record_cursor *cursor)
{
	struct include_reader reader = { .run = phases->run,
		                         .process = cursor->process,
		                         .rest = cursor->rest };
	size_t first = reader.run->includes.count;

	if (map_get(&phases->compiles, cursor->process) != NONE)
		return;
	map_put(&phases->compiles, cursor->process, (uint32_t)first);
	while (reader.rest.size > 0) {
		if (reader.run->includes.count - first == PT_MAX_INCLUDES ||
		    !take_include(&reader)) {
			reader.run->includes.count = first;
			break;
		}
	}
	buffer_release(&reader.spelled);
	VECTOR_RELEASE(&reader.paths);
	VECTOR_RELEASE(&reader.includers);
}

void handle_deferred(struct phase_reader *phases, struct record_cursor *cursor)
{
	struct run *run = phases->run;
	struct include_reader reader = { .run = run, .rest = cursor->rest };
	size_t first = map_get(&phases->compiles, cursor->process);
	uint32_t position, deferred_us;

	while (first != NONE && take_number(&reader, &position) &&
	       take_number(&reader, &deferred_us) &&
	       position < run->includes.count - first) {
		struct include *include =
			&run->includes.items[first + position];

		if (include->process == cursor->process && include->self_us > 0)
			include->deferred =
				(uint64_t)MIN(deferred_us, include->self_us) *
				ALL_DEFERRED / include->self_us;
	}
}

void handle_templates(struct phase_reader *phases, struct record_cursor *cursor)
{
	struct run *run = phases->run;
	struct include_reader reader = { .run = run, .rest = cursor->rest };
	struct template_place found = { .process = cursor->process };

	while ((found.place = take_new_path(&reader)) &&
	       (found.name = take_name(&run->strings, &reader.rest)))
		VECTOR_PUSH(&run->template_places, found);
	buffer_release(&reader.spelled);
}
