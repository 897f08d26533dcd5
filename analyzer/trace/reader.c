#include "trace/reader.h"

#include "format/record.h"
#include "format/varint.h"

enum {
	/*
	 * Damage can be full of false headers that each claim 16 MB, so the
	 * bytes that we checksum in vain are limited.
	 */
	WASTE_ALLOWANCE = 64 << 20,
	WASTE_PER_BYTE = 256,
};

static const struct pt_header *header_of(struct bytes bytes)
{
	if (bytes.size < sizeof(struct pt_header) ||
	    memcmp(bytes.data, PT_MAGIC, PT_MAGIC_SIZE) != 0)
		return NULL;
	return (const struct pt_header *)bytes.data;
}

static size_t record_size(const struct pt_header *header)
{
	return sizeof *header + pt_body_size(header);
}

bool starts_with_record(struct bytes bytes)
{
	const struct pt_header *header = header_of(bytes);

	return header && record_size(header) <= bytes.size &&
	       header->checksum == pt_checksum(header);
}

static void pass(struct record_reader *reader, size_t size)
{
	reader->ahead = bytes_after(reader->ahead, size);
	reader->passed += size;
}

static int look_ahead(struct record_reader *reader, size_t wanted,
                      struct error *err)
{
	if (reader->ahead.size >= wanted)
		return 0;

	input_skip(reader->in, reader->passed);
	reader->passed = 0;
	return input_peek(reader->in, wanted, &reader->ahead, err);
}

static bool can_afford(const struct record_reader *reader, size_t size)
{
	uint64_t progress = input_offset(reader->in) + reader->passed;

	return reader->wasted_bytes + size <=
	       WASTE_ALLOWANCE + WASTE_PER_BYTE * progress;
}

static void pass_damage(struct record_reader *reader)
{
	struct bytes ahead = reader->ahead;
	const char *next = memchr(ahead.data + 1, *PT_MAGIC, ahead.size - 1);
	size_t size = next ? (size_t)(next - ahead.data) : ahead.size;

	reader->damaged_bytes += size;
	pass(reader, size);
}

int fail_as_newer(const struct input *in, unsigned version, struct error *err)
{
	return fail(err,
	            "%s: trace format %u is newer than the %u that this "
	            "phasetrace reads; upgrade it",
	            input_name(in), version, PT_FORMAT_VERSION);
}

unsigned claimed_version(struct bytes bytes)
{
	const struct pt_header *header = header_of(bytes);

	return header ? header->version : 0;
}

int record_reader_next(struct record_reader *reader, struct record *out,
                       struct error *err)
{
	for (;; pass_damage(reader)) {
		if (look_ahead(reader, sizeof(struct pt_header), err) < 0)
			return -1;
		if (reader->ahead.size == 0)
			return 0;

		const struct pt_header *header = header_of(reader->ahead);
		if (!header || !can_afford(reader, record_size(header)))
			continue;

		size_t size = record_size(header);
		if (look_ahead(reader, size, err) < 0)
			return -1;
		if (starts_with_record(reader->ahead))
			break;
		reader->wasted_bytes += MIN(size, reader->ahead.size);
	}

	const struct pt_header *header = header_of(reader->ahead);
	if (header->version > PT_FORMAT_VERSION)
		return fail_as_newer(reader->in, header->version, err);

	*out = (struct record){ pt_header_kind(header),
		                (const char *)(header + 1),
		                pt_body_size(header) };
	pass(reader, record_size(header));
	return 1;
}

const char *take_string(struct pool *strings, struct bytes *rest)
{
	if (rest->size == 0)
		return NULL;

	size_t length = strnlen(rest->data, rest->size);
	const char *text = pool_intern_bytes(strings, rest->data, length);

	*rest = bytes_after(*rest, MIN(length + 1, rest->size));
	return text;
}

bool take_varint(struct bytes *rest, uint64_t *number)
{
	size_t size = pt_varint_get((const unsigned char *)rest->data,
	                            rest->size, number);

	rest->data += size;
	rest->size -= size;
	return size > 0;
}

const char *take_name(struct pool *strings, struct bytes *rest)
{
	const char *text = take_string(strings, rest);

	return text && *text ? text : NULL;
}
