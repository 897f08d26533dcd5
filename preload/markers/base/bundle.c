#include "markers/base/bundle.h"

#include "format/bundle_records.h"
#include "markers/base/host.h"
#include "markers/base/record_buffer.h"
#include "sys/pages.h"

#include <string.h>
#include <sys/param.h>

enum {
	MIN_COPY = 6,
	HASH_BITS = 12,
	MAX_CANDIDATES = 32,
};

/* Positions in `text` are stored plus 1, so that 0 means none. */
struct compressor {
	struct record_buffer out;
	uint64_t fields[2][PT_MAX_FIELDS]; /* of each layout's last record */
	char *text;
	uint32_t *earlier; /* for each position, the last with the same hash */
	uint32_t size, hashed;
	uint32_t latest[1 << HASH_BITS];
};

struct text_copy {
	uint32_t length, distance;
};

static uint32_t *bucket_of(struct compressor *state, uint32_t at)
{
	uint64_t word;

	memcpy(&word, state->text + at, sizeof word);
	word <<= 8 * (sizeof word - MIN_COPY);
	return &state->latest[word * 0x9e3779b97f4a7c15 >> (64 - HASH_BITS)];
}

static struct text_copy longest_copy(struct compressor *state, uint32_t at)
{
	const char *text = state->text;
	uint32_t limit = MIN(state->size - at, PT_MAX_COPY);
	struct text_copy best = { 0 };

	for (; state->hashed < at; state->hashed++) {
		uint32_t *bucket = bucket_of(state, state->hashed);

		state->earlier[state->hashed] = *bucket;
		*bucket = state->hashed + 1;
	}

	uint32_t from = *bucket_of(state, at);
	for (int i = 0; from-- > 0 && i < MAX_CANDIDATES && best.length < limit;
	     i++, from = state->earlier[from]) {
		uint32_t length = 0;

		if (text[from + best.length] != text[at + best.length])
			continue;
		while (length < limit &&
		       text[from + length] == text[at + length])
			length++;
		if (length > best.length)
			best = (struct text_copy){ length, at - from };
	}
	return best;
}

static void add_literal(struct compressor *state, uint32_t start, uint32_t end)
{
	buffer_varint(&state->out, end - start);
	buffer_bytes(&state->out, state->text + start, end - start);
}

static void add_strings(struct compressor *state, const char *text, size_t size)
{
	uint32_t at = state->size, literal = at;

	memcpy(state->text + at, text, size);
	state->size += size;
	buffer_varint(&state->out, size);
	while (at + MIN_COPY <= state->size) {
		struct text_copy copy = longest_copy(state, at);

		if (copy.length < MIN_COPY) {
			at++;
			continue;
		}
		add_literal(state, literal, at);
		buffer_varint(&state->out, copy.length);
		buffer_varint(&state->out, copy.distance);
		literal = at += copy.length;
	}
	if (literal < state->size)
		add_literal(state, literal, state->size);
}

static void add_record(struct compressor *state, const struct pt_header *header)
{
	const char *body = (const char *)(header + 1);
	size_t at = offsetof(struct pt_stamp, time_ns), count = 0;
	unsigned layout = pt_header_kind(header) == pt_layouts[1].kind;
	uint64_t mask = layout, differences[PT_MAX_FIELDS];

	for (size_t i = 0, size; (size = pt_layouts[layout].sizes[i]); i++) {
		uint64_t value = 0, *last = &state->fields[layout][i];

		memcpy(&value, body + at, size);
		at += size;
		if (value == *last)
			continue;
		mask |= 2 << i;
		differences[count++] = value - *last;
		*last = value;
	}
	buffer_varint(&state->out, mask);
	for (size_t i = 0; i < count; i++)
		buffer_varint(&state->out, pt_zigzag(differences[i]));
	add_strings(state, body + at, pt_body_size(header) - at);
}

void bundle_append(const char *records, size_t size)
{
	/* No record grows by half, and only what is used gets memory. */
	size_t out_size = 2 * size;
	struct pages space =
		pages_map(sizeof(struct compressor) +
	                  size * (sizeof(uint32_t) + 1) + out_size);
	struct compressor *state = (void *)space.data;
	struct pt_bundle record = { 0 };

	if (!state) {
		if (in_own_process())
			host->append(records, size);
		return;
	}
	state->earlier = (uint32_t *)(state + 1);
	state->text = (char *)(state->earlier + size);
	state->out.data = state->text + size;
	state->out.capacity = out_size;
	buffer_begin(&state->out, PT_BUNDLE, host->now_ns(), &record,
	             sizeof record);
	for (const char *at = records; at < records + size;) {
		const struct pt_header *header = (const void *)at;

		add_record(state, header);
		at += sizeof *header + pt_body_size(header);
	}
	buffer_flush(&state->out);
	pages_unmap(&space);
}
