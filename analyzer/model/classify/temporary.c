#include "model/classify/temporary.h"

#include "model/classify/syntax/syntax.h"

#include <ctype.h>

#define DIGITS "0123456789"
#define HEX DIGITS "abcdef"

static const char *const intermediates[] = { "s",      "o",   "i",   "ii",
	                                     "bc",     "f90", "res", "ltrans*",
	                                     "cdtor*", NULL };

static bool has_random_part(const char *name, const char *prefix, size_t length)
{
	const char *part = text_after(name, prefix);

	for (size_t i = 0; part && i < length; i++) {
		if (!isalnum((unsigned char)part[i]))
			return false;
	}
	return part && (!part[length] || strchr("./", part[length]));
}

/* gcc's ccA1b2C3.s and clang's hello-a1b2c3.o. */
static bool is_drivers_file(const char *path, const char *name)
{
	const char *dash = strrchr(name, '-');
	bool random = has_random_part(name, "cc", 6) ||
	              (dash && strspn(dash + 1, HEX) == 6 && dash[7] == '.');

	return random && *path == '/' &&
	       is_listed(extension_of(name), intermediates);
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
	       has_random_part(part, "rustc", 6) || is_listed(part, dirs);
}

bool is_temporary(const char *path)
{
	static const char *const paths[] = {
		"-",  "/dev/null", "/dev/std*", "/dev/fd/*", "/proc/self/*",
		"@*", NULL
	};
	static const char *const names[] = { "cpp_stdout.*", "tmp.cpp_stdout.*",
		                             "cgo-gcc-*", "_cgo_*", NULL };
	const char *name = path_name(path);

	if (is_listed(path, paths) || is_listed(name, names) ||
	    is_drivers_file(path, name) || has_random_part(name, "tmp.", 10) ||
	    strstr(name, ".ltrans") || strstr(name, ".rcgu."))
		return true;
	for (const char *part = path; part < name;
	     part = strchr(part, '/') + 1) {
		if (is_scratch_dir(part))
			return true;
	}
	return false;
}

bool is_hashed(const char *path)
{
	const char *dash = strrchr(path_name(path), '-');

	return dash && strspn(dash + 1, HEX) == 16 &&
	       (dash[17] == '\0' || dash[17] == '.');
}
