#include "model/classify/temporary.h"

#include "model/classify/syntax/syntax.h"

#include <ctype.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

enum {
	/* In Cargo's file names, and the shortest that we detect. */
	HASH_LENGTH = 16,
	CLANG_SUFFIX_LENGTH = 7,
};

/* How programs name temporary files: a prefix, then random characters. */
enum {
	GCC_FILE,
	MKTEMP_FILE,
	RUSTC_DIR
};
static const struct random_name {
	const char *prefix;
	size_t shortest, longest;
} random_names[] = {
	[GCC_FILE] = { "cc", 6, 6 },
	[MKTEMP_FILE] = { "tmp.", 10, 10 },
	[RUSTC_DIR] = { "rustc", 6, 6 },
	/* Only for stable_name(), where a false match does little harm. */
	{ "tmp.", 6, 9 },
	{ "tmp", 6, 8 },
	{ "rmeta", 6, 6 },
	{ "cmTC_", 5, 5 },
	{ "ghc_", 1, 6 },
};

static size_t word_length(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]))
		length++;
	return length;
}

/* The length of the random name that `text` starts with, or 0. */
static size_t match_length(const char *text, const struct random_name *form)
{
	const char *rest =
		*text == *form->prefix ? text_after(text, form->prefix) : NULL;
	size_t length = rest ? word_length(rest) : 0;

	return length >= form->shortest && length <= form->longest
	               ? (size_t)(rest - text) + length
	               : 0;
}

/* True if the random name is all of a path component but its extension. */
static bool is_random_name(const char *text, int form)
{
	size_t length = match_length(text, &random_names[form]);

	return length && (!text[length] || strchr("./", text[length]));
}

/* The -a1b2c3 in clang's hello-a1b2c3.o. */
static bool is_clang_suffix(const char *text)
{
	return *text == '-' &&
	       1 + strspn(text + 1, HEX_DIGITS) == CLANG_SUFFIX_LENGTH &&
	       text[CLANG_SUFFIX_LENGTH] == '.';
}

/* gcc's /tmp/ccA1b2C3.s and clang's /tmp/hello-a1b2c3.o. */
static bool is_drivers_file(const char *path, const char *name)
{
	static const char *const extensions[] = { "s",   "o",       "i",
		                                  "ii",  "bc",      "f90",
		                                  "res", "ltrans*", "cdtor*",
		                                  NULL };

	return *path == '/' &&
	       (is_random_name(name, GCC_FILE) ||
	        is_clang_suffix(strrchr(name, '-') ?: "")) &&
	       is_listed(extension_of(name), extensions);
}

static bool is_numbered(const char *part, const char *prefix, char after)
{
	const char *number = text_after(part, prefix);
	size_t length = number ? strspn(number, DIGITS) : 0;

	return length > 0 && number[length] == after;
}

/* `part` is the rest of a path, from one of its directories on. */
static bool is_scratch_dir(const char *part)
{
	static const char *const dirs[] = { ".zig-cache/*", "zig-cache/*",
		                            ".cache/zig/*", "ccache-tmp/*",
		                            "$WORK/*",      NULL };

	return is_numbered(part, "ghc", '_') ||
	       is_numbered(part, "go-build", '/') ||
	       is_numbered(part, "go-link-", '/') ||
	       is_random_name(part, RUSTC_DIR) || is_listed(part, dirs);
}

bool is_temporary(const char *path)
{
	static const char *const paths[] = {
		"-",  "/dev/null", "/dev/std*", "/dev/fd/*", "/proc/self/*",
		"@*", NULL
	};
	static const char *const names[] = {
		"cpp_stdout.*", "tmp.cpp_stdout.*", "cgo-gcc-*", "_cgo_*",
		"tmpxft_*",     "camlasm*",         "camlobj*",  "camlprim*",
		"camlresp*",    "camlstartup*",     NULL
	};
	const char *name = path_name(path);

	if (is_listed(path, paths) || is_listed(name, names) ||
	    is_drivers_file(path, name) || is_random_name(name, MKTEMP_FILE) ||
	    strstr(name, ".ltrans") || strstr(name, ".rcgu."))
		return true;
	for (const char *part = path; part < name;
	     part = strchr(part, '/') + 1) {
		if (is_scratch_dir(part))
			return true;
	}
	return false;
}

const char *hashed_dir_in(const char *path, const char *end)
{
	const char *slash = memrchr(path, '/', (size_t)(end - path));
	const char *hash = slash && slash - path > HASH_LENGTH
	                           ? slash - HASH_LENGTH
	                           : NULL;

	return hash && hash[-1] == '/' &&
	                       strspn(hash, HEX_DIGITS) == HASH_LENGTH
	               ? hash
	               : NULL;
}

bool is_hashed(const char *path)
{
	const char *name = path_name(path);

	if (name > path && hashed_dir_in(path, name - 1))
		return true;

	const char *dash = strrchr(name, '-');

	return dash && strspn(dash + 1, HEX_DIGITS) == HASH_LENGTH &&
	       (!dash[1 + HASH_LENGTH] || dash[1 + HASH_LENGTH] == '.');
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
	if (length < HASH_LENGTH) {
		buffer_add(into, word, length);
		return;
	}
	if (is_hash(word, length)) {
		buffer_add_char(into, '#');
		return;
	}
	for (const char *end = word + length; word < end;) {
		size_t digits = strspn(word, HEX_DIGITS);

		if (digits >= HASH_LENGTH)
			buffer_add_char(into, '#');
		else
			buffer_add(into, word, MAX(digits, 1));
		word += MAX(digits, 1);
	}
}

/* The length of the random part of a name that starts at `text`, or 0. */
static size_t random_length(const char *text)
{
	size_t length = is_clang_suffix(text) ? CLANG_SUFFIX_LENGTH : 0;

	for (size_t i = 0; !length && i < COUNT_OF(random_names); i++)
		length = match_length(text, &random_names[i]);
	return length;
}

static void add_name(struct buffer *into, const char *name, const char *end)
{
	while (name < end) {
		size_t word = word_length(name);
		size_t random = random_length(name);
		if (random)
			buffer_add_char(into, '#');
		else
			add_word(into, name, MAX(word, 1));
		name += random ? random : MAX(word, 1);
	}
}

/* Adds the file name. Of a file directly in /tmp, only the extension stays. */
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
