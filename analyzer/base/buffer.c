#include "base/buffer.h"

#include "base/vector.h"

#include <stdio.h>
#include <string.h>

/* Returns where the `size` new bytes go. */
static char *extend(struct buffer *buffer, size_t size)
{
	size_t needed = buffer->size + size + 1;
	if (!buffer->data || needed > buffer->capacity)
		buffer->data =
			vector_grow(buffer->data, &buffer->capacity, needed, 1);

	char *start = buffer->data + buffer->size;
	buffer->size += size;
	start[size] = '\0';
	return start;
}

void buffer_add(struct buffer *buffer, const void *data, size_t size)
{
	if (size)
		memcpy(extend(buffer, size), data, size);
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

void buffer_add_char(struct buffer *buffer, char character)
{
	*extend(buffer, 1) = character;
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buffer_vformat(buffer, format, args);
	va_end(args);
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list args)
{
	char first_try[256]; /* saves formatting most texts twice */
	va_list copy;

	va_copy(copy, args);
	int length = vsnprintf(first_try, sizeof first_try, format, copy);
	va_end(copy);
	if (length >= (int)sizeof first_try)
		vsnprintf(extend(buffer, (size_t)length), (size_t)length + 1,
		          format, args);
	else if (length > 0)
		buffer_add(buffer, first_try, (size_t)length);
}

const char *buffer_text(const struct buffer *buffer)
{
	return buffer->data ? buffer->data : "";
}

void buffer_truncate(struct buffer *buffer, size_t size)
{
	if (size < buffer->size) {
		buffer->size = size;
		buffer->data[size] = '\0';
	}
}

void buffer_release(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}
