#ifndef PT_BASE_BUFFER_H
#define PT_BASE_BUFFER_H

#include "base/macros.h"

#include <stdarg.h>
#include <stddef.h>

/* Growing bytes, kept terminated by a NUL. A zeroed buffer is empty. */
struct buffer {
	char *data; /* NULL until something is added */
	size_t size;
	size_t capacity;
};

void buffer_add(struct buffer *buffer, const void *data, size_t size);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char character);

PRINTF_LIKE(2)
void buffer_format(struct buffer *buffer, const char *format, ...);

__attribute__((format(printf, 2, 0))) void
buffer_vformat(struct buffer *buffer, const char *format, va_list args);

/* Never NULL. Valid until the buffer changes. */
const char *buffer_text(const struct buffer *buffer);

/* Keeps the first `size` bytes, and the memory. */
void buffer_truncate(struct buffer *buffer, size_t size);

void buffer_release(struct buffer *buffer);

#endif
