/* What Debian's static libraries call and musl lacks: see toolchains/systems.
 */

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room)
{
	return size <= room ? memcpy(to, from, size) : NULL;
}

int __vsnprintf_chk(char *to, size_t size, int flag, size_t room,
                    const char *format, va_list arguments)
{
	(void)flag;
	return vsnprintf(to, size < room ? size : room, format, arguments);
}

int __snprintf_chk(char *to, size_t size, int flag, size_t room,
                   const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int length = __vsnprintf_chk(to, size, flag, room, format, arguments);
	va_end(arguments);
	return length;
}

int __sprintf_chk(char *to, int flag, size_t room, const char *format, ...)
{
	va_list arguments;

	(void)flag, (void)room;
	va_start(arguments, format);
	int length = vsprintf(to, format, arguments);
	va_end(arguments);
	return length;
}

void *rawmemchr(const void *start, int wanted)
{
	const char *text = start;

	while (*text != (char)wanted)
		text++;
	return (void *)text;
}
