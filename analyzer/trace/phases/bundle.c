#include "trace/phases/bundle.h"

#include "base/buffer.h"
#include "format/bundle_records.h"
#include "trace/reader.h"

struct expander {
	struct bytes rest;
	uint64_t fields[2][PT_MAX_FIELDS]; /* of each layout's last record */
	struct buffer text;                /* all the strings so far */
	struct buffer body;
};

static bool take_literal(struct expander *state, size_t end)
{
	uint64_t count;

	if (!take_varint(&state->rest, &count) || count > state->rest.size ||
	    count > end - state->text.size)
		return false;
	buffer_add(&state->text, state->rest.data, count);
	state->rest.data += count;
	state->rest.size -= count;
	return true;
}

/* A copy may overlap its own result. */
static bool take_copy(struct expander *state, size_t end)
{
	struct buffer *text = &state->text;
	uint64_t length, distance;
	char copy[PT_MAX_COPY];

	if (!take_varint(&state->rest, &length) ||
	    !take_varint(&state->rest, &distance) || length > PT_MAX_COPY ||
	    length > end - text->size || distance == 0 || distance > text->size)
		return false;

	const char *from = text->data + text->size - distance;
	for (size_t i = 0; i < length; i++)
		copy[i] = *(i < distance ? from + i : copy + i - distance);
	buffer_add(text, copy, length);
	return true;
}

static bool take_strings(struct expander *state)
{
	size_t start = state->text.size;
	uint64_t size;

	if (!take_varint(&state->rest, &size) ||
	    size > PT_MAX_BUNDLE_TEXT - start)
		return false;
	for (size_t end = start + size; state->text.size < end;) {
		if (!take_literal(state, end) ||
		    (state->text.size < end && !take_copy(state, end)))
			return false;
	}
	buffer_add(&state->body, buffer_text(&state->text) + start, size);
	return true;
}

static bool take_fields(struct expander *state, uint64_t mask)
{
	const uint8_t *sizes = pt_layouts[mask & 1].sizes;
	uint64_t *fields = state->fields[mask & 1];

	for (size_t i = 0; sizes[i]; i++) {
		uint64_t difference = 0;

		if (mask & 2 << i && !take_varint(&state->rest, &difference))
			return false;
		fields[i] += pt_unzigzag(difference);
		buffer_add(&state->body, (const char *)&fields[i], sizes[i]);
	}
	return true;
}

void bundle_each(const struct raw_record *bundle, record_visitor *visit,
                 void *context)
{
	size_t fixed = sizeof(struct pt_bundle);
	struct expander state = { .rest = { bundle->body + fixed,
		                            bundle->size - fixed } };
	uint64_t mask;

	while (take_varint(&state.rest, &mask)) {
		buffer_truncate(&state.body, 0);
		buffer_add(&state.body, bundle->body,
		           offsetof(struct pt_stamp, time_ns));
		if (!take_fields(&state, mask) || !take_strings(&state))
			break;
		visit(&(struct raw_record){ state.body.data,
		                            (uint32_t)state.body.size,
		                            pt_layouts[mask & 1].kind },
		      context);
	}
	buffer_release(&state.text);
	buffer_release(&state.body);
}
