#include "sys/bytes.h"

/* The compiler calls these two for large assignments. They are not exported. */
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

void *memcpy(void *to, const void *from, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((char *)to)[i] = ((const char *)from)[i];
	return to;
}

void *memset(void *to, int byte, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((char *)to)[i] = (char)byte;
	return to;
}

size_t length_of(const char *text)
{
	size_t length = 0;
	while (text[length])
		length++;
	return length;
}

bool same_text(const char *a, const char *b)
{
	const char *rest = after_prefix(a, b);
	return rest && !*rest;
}

bool same_bytes(const char *bytes, size_t length, const char *text)
{
	for (size_t i = 0; i < length; i++) {
		if (!text[i] || text[i] != bytes[i])
			return false;
	}
	return !text[length];
}

size_t span_until(const char *text, const char *stops)
{
	size_t length = 0;

	for (; text[length]; length++) {
		for (const char *stop = stops; *stop; stop++) {
			if (text[length] == *stop)
				return length;
		}
	}
	return length;
}

size_t dir_length(const char *path, size_t length)
{
	while (length > 0 && path[length - 1] != '/')
		length--;
	return length;
}

char *put_bytes(char *to, const char *from, size_t size)
{
	memcpy(to, from, size);
	to[size] = '\0';
	return to + size;
}

char *put_text(char *to, const char *text)
{
	return put_bytes(to, text, length_of(text));
}

char *put_hex(char *to, uint64_t number)
{
	for (int digit = HEX_DIGITS; digit-- > 0; number >>= 4)
		to[digit] = "0123456789abcdef"[number & 0xf];
	to[HEX_DIGITS] = '\0';
	return to + HEX_DIGITS;
}

char *put_decimal(char *to, unsigned number)
{
	char digits[sizeof "4294967295"];
	size_t first = sizeof digits;

	do {
		digits[--first] = (char)('0' + number % 10);
		number /= 10;
	} while (number);
	return put_bytes(to, digits + first, sizeof digits - first);
}

bool take_hex(const char **text, uint64_t *number)
{
	*number = 0;
	for (int digit = 0; digit < HEX_DIGITS; digit++, ++*text) {
		char next = **text;
		if (next >= '0' && next <= '9')
			*number = *number << 4 | (unsigned)(next - '0');
		else if (next >= 'a' && next <= 'f')
			*number = *number << 4 | (unsigned)(next - 'a' + 10);
		else
			return false;
	}
	return true;
}

uint64_t take_decimal(const char **text)
{
	uint64_t number = 0;

	while (**text == ' ' || **text == '\t')
		++*text;
	for (; **text >= '0' && **text <= '9'; ++*text)
		number = number * 10 + (unsigned)(**text - '0');
	return number;
}
