/*
 * After the header, each record is a 32-bit size and then that many bytes:
 * - Top bit of the size clear: a padded path, then the complement of its
 *   number. Files are numbered in the order of these records.
 * - Top bit set: an output's number, a 64-bit time, and its inputs' numbers.
 */

#include "load/tree/ninja/deps_log.h"

#include "base/hash.h"

#include <stdbool.h>

#define SIGNATURE "# ninjadeps\n"
#define LISTS_INPUTS (UINT32_C(1) << 31)

enum {
	VERSION = 4,
	WORD = sizeof(uint32_t),
	BEFORE_INPUTS = 3 * WORD,
};

static uint32_t word_at(const char *at)
{
	uint32_t word;

	memcpy(&word, at, sizeof word);
	return word;
}

static bool add_path(struct ninja_deps *deps, const char *record, size_t size)
{
	uint32_t number = (uint32_t)deps->files.count;

	if (size <= WORD || word_at(record + size - WORD) != ~number)
		return false;

	size_t length = strnlen(record, size - WORD);
	VECTOR_PUSH(&deps->files,
	            (struct ninja_file){ record, .length = (uint32_t)length });
	map_put(&deps->index, hash_bytes(0, record, length), number);
	return true;
}

/* A later list for one output replaces the earlier. */
static bool add_inputs(struct ninja_deps *deps, const char *record, size_t size)
{
	if (size < BEFORE_INPUTS || word_at(record) >= deps->files.count)
		return false;

	struct ninja_file *output = &deps->files.items[word_at(record)];
	output->inputs = record + BEFORE_INPUTS;
	output->input_count = (uint32_t)((size - BEFORE_INPUTS) / WORD);
	return true;
}

struct ninja_deps ninja_deps_parse(struct buffer content)
{
	struct ninja_deps deps = { .content = content };
	size_t at = strlen(SIGNATURE);

	if (content.size < at + WORD ||
	    memcmp(content.data, SIGNATURE, at) != 0 ||
	    word_at(content.data + at) != VERSION)
		return deps;

	for (at += WORD; content.size - at >= WORD;) {
		uint32_t head = word_at(content.data + at);
		size_t size = head & ~LISTS_INPUTS;

		at += WORD;
		if (size > content.size - at ||
		    !(head & LISTS_INPUTS ? add_inputs : add_path)(
			    &deps, content.data + at, size))
			break;
		at += size;
	}
	return deps;
}

void ninja_deps_release(struct ninja_deps *deps)
{
	buffer_release(&deps->content);
	VECTOR_RELEASE(&deps->files);
	map_release(&deps->index);
}

const struct ninja_file *ninja_deps_find(const struct ninja_deps *deps,
                                         const char *output)
{
	uint32_t number =
		map_get(&deps->index, hash_bytes(0, output, strlen(output)));

	return number != NONE && deps->files.items[number].inputs
	               ? &deps->files.items[number]
	               : NULL;
}

const struct ninja_file *ninja_deps_input(const struct ninja_deps *deps,
                                          const struct ninja_file *output,
                                          size_t index)
{
	uint32_t number = word_at(output->inputs + index * WORD);

	return number < deps->files.count ? &deps->files.items[number] : NULL;
}
