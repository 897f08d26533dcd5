#include "base/path.h"

#include "base/text.h"

#include <ctype.h>

/* Returns false if there is no directory to leave. */
static bool step_up(struct buffer *path)
{
	const char *text = buffer_text(path), *last = path_name(text);

	if (!*last || text_equal(last, ".."))
		return *text == '/';

	size_t kept = (size_t)(last - text);
	buffer_truncate(path, kept > 1 ? kept - 1 : kept);
	return true;
}

static void follow(struct buffer *into, const char *path)
{
	if (*path == '/') {
		buffer_truncate(into, 0);
		buffer_add_char(into, '/');
	}
	for (size_t length; *path; path += length + (path[length] == '/')) {
		length = strcspn(path, "/");
		if (length == 0 || (length == 1 && *path == '.'))
			continue;
		if (length == 2 && text_starts(path, "..") && step_up(into))
			continue;
		if (into->size > 0 && into->data[into->size - 1] != '/')
			buffer_add_char(into, '/');
		buffer_add(into, path, length);
	}
}

const char *path_resolve(struct buffer *into, const char *dir, const char *path)
{
	buffer_truncate(into, 0);
	if (dir && *path != '/')
		follow(into, dir);
	follow(into, path);
	return buffer_text(into);
}

const char *path_below(const char *path, const char *dir)
{
	const char *rest = dir ? text_after(path, dir) : NULL;
	return rest && *rest == '/' && rest[1] ? rest + 1 : NULL;
}

const char *last_file_word(const char *command, size_t *length)
{
	static const char separators[] = " \t\n;&|<>()'\"`";
	const char *last = NULL;

	for (const char *word = command; *(word += strspn(word, separators));) {
		size_t size = strcspn(word, separators);
		const char *dot = memrchr(word, '.', size);

		if (*word != '-' && strncmp(word, "/dev/", 5) != 0 &&
		    (memchr(word, '/', size) ||
		     (dot && isalpha((unsigned char)dot[1])))) {
			last = word;
			*length = size;
		}
		word += size;
	}
	return last;
}
