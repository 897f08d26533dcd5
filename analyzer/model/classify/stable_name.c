#include "model/classify/stable_name.h"

#include "base/text.h"

#include <ctype.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

enum {
	SHORTEST_HASH = 16
};

/* How programs name their temporary files: a prefix, then random characters. */
static const struct temporary {
	const char *prefix;
	size_t shortest, longest;
} temporaries[] = {
	{ "tmp.", 6, 10 }, { "tmp", 6, 8 },   { "cc", 6, 6 },
	{ "rustc", 6, 6 }, { "rmeta", 6, 6 }, { "cmTC_", 5, 5 },
	{ "ghc_", 1, 6 },
};

static size_t word_length(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]))
		length++;
	return length;
}

static size_t temporary_length(const char *text)
{
	for (size_t i = 0; i < COUNT_OF(temporaries); i++) {
		const struct temporary *form = &temporaries[i];
		const char *rest = *text == *form->prefix
		                           ? text_after(text, form->prefix)
		                           : NULL;
		size_t length = rest ? word_length(rest) : 0;

		if (length >= form->shortest && length <= form->longest)
			return (size_t)(rest - text) + length;
	}
	return 0;
}

/* rustc names incremental codegen units in base 36. */
static bool is_hash(const char *word, size_t length)
{
	bool has_digit = false;

	for (size_t i = 0; i < length; i++) {
		if (isupper((unsigned char)word[i]))
			return false;
		has_digit |= isdigit((unsigned char)word[i]) != 0;
	}
	return has_digit;
}

/* A mangled name has its hash in the middle of a word. */
static void add_word(struct buffer *into, const char *word, size_t length)
{
	if (length < SHORTEST_HASH) {
		buffer_add(into, word, length);
		return;
	}
	if (is_hash(word, length)) {
		buffer_add_char(into, '#');
		return;
	}
	for (const char *end = word + length; word < end;) {
		size_t digits = strspn(word, HEX_DIGITS);

		if (digits >= SHORTEST_HASH)
			buffer_add_char(into, '#');
		else
			buffer_add(into, word, MAX(digits, 1));
		word += MAX(digits, 1);
	}
}

/* clang puts six hexadecimal digits between a dash and the extension. */
static bool is_random_suffix(const char *text)
{
	return *text == '-' && strspn(text + 1, HEX_DIGITS) == 6 &&
	       text[7] == '.';
}

static void add_name(struct buffer *into, const char *name, const char *end)
{
	while (name < end) {
		size_t word = word_length(name);
		size_t random = word ? temporary_length(name)
		                : is_random_suffix(name) ? 7
		                                         : 0;
		if (random)
			buffer_add_char(into, '#');
		else
			add_word(into, name, MAX(word, 1));
		name += random ? random : MAX(word, 1);
	}
}

static void add_path(struct buffer *into, const char *path, size_t length)
{
	const char *end = path + length;
	const char *slash = memrchr(path, '/', length);
	const char *name = slash ? slash + 1 : path;

	if (name - path >= 5 && memcmp(name - 5, "/tmp/", 5) == 0 &&
	    (name - path == 5 || text_starts(path, "/var/tmp/"))) {
		const char *extension =
			memrchr(name, '.', (size_t)(end - name));
		buffer_add_char(into, '#');
		name = extension ? extension : end;
	}
	add_name(into, name, end);
}

void stable_name(struct buffer *into, const char *text)
{
	while (*text) {
		size_t length = strcspn(text, " ,=()<>[]\"'");

		add_path(into, text, length);
		text += length;
		if (*text)
			buffer_add_char(into, *text++);
	}
}

const char *path_tail(const char *path, int count)
{
	for (const char *at = path + strlen(path); at > path; at--) {
		if (at[-1] == '/' && --count == 0)
			return at;
	}
	return path;
}
