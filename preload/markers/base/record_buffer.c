#include "markers/base/record_buffer.h"

#include "format/record.h"
#include "format/varint.h"
#include "markers/base/host.h"

#include <string.h>

void buffer_seal(struct record_buffer *buffer)
{
	struct pt_header *header = (void *)(buffer->data + buffer->sealed);

	if (buffer->size > buffer->sealed)
		pt_seal(header, buffer->kind,
		        buffer->size - buffer->sealed - sizeof *header);
	buffer->sealed = buffer->size;
}

static void write_sealed(struct record_buffer *buffer)
{
	if (buffer->sealed == 0)
		return;
	if (in_own_process())
		host->append(buffer->data, buffer->sealed);
	buffer->size -= buffer->sealed;
	memmove(buffer->data, buffer->data + buffer->sealed, buffer->size);
	buffer->sealed = 0;
}

/* Returns how much of `size` fits. */
static size_t make_room(struct record_buffer *buffer, size_t size)
{
	if (buffer->capacity - buffer->size < size)
		write_sealed(buffer);

	size_t room = buffer->capacity - buffer->size;
	return size < room ? size : room;
}

void buffer_bytes(struct record_buffer *buffer, const void *data, size_t size)
{
	size = make_room(buffer, size);
	memcpy(buffer->data + buffer->size, data, size);
	buffer->size += size;
}

void buffer_begin(struct record_buffer *buffer, unsigned kind, uint64_t time_ns,
                  const void *fixed, size_t size)
{
	struct pt_header header = { 0 };
	struct pt_stamp stamp = { in_own_process() ? host->process_id() : 0,
		                  time_ns };

	buffer_seal(buffer);
	buffer->kind = kind;
	buffer_bytes(buffer, &header, sizeof header);
	buffer_bytes(buffer, &stamp, sizeof stamp);
	buffer_bytes(buffer, (const char *)fixed + sizeof stamp,
	             size - sizeof stamp);
}

void buffer_text(struct record_buffer *buffer, const char *text, size_t length)
{
	size_t room = make_room(buffer, length + 1);

	if (room == 0)
		return;
	buffer_bytes(buffer, text, strnlen(text, room - 1));
	buffer->data[buffer->size++] = '\0';
}

void buffer_varint(struct record_buffer *buffer, uint64_t number)
{
	unsigned char bytes[PT_MAX_VARINT_SIZE];

	buffer_bytes(buffer, bytes, pt_varint_put(bytes, number));
}

void buffer_string(struct record_buffer *buffer, const char *text)
{
	buffer_text(buffer, text ? text : "", text ? strlen(text) : 0);
}

void buffer_flush(struct record_buffer *buffer)
{
	buffer_seal(buffer);
	write_sealed(buffer);
}
