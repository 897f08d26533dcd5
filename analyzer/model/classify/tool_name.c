#include "model/classify/tool_name.h"

#include "base/text.h"
#include "model/classify/tools.h"

#include <ctype.h>

/* Prefixes of the first part of a target triplet. */
static const char *const architectures[] = {
	"aarch64",    "alpha",     "amd64",   "arc",  "arm",    "avr",
	"bpf",        "hppa",      "i386",    "i486", "i586",   "i686",
	"ia64",       "loongarch", "m68k",    "mips", "msp430", "nios2",
	"nvptx",      "or1k",      "powerpc", "ppc",  "riscv",  "s390",
	"sh4",        "sparc",     "thumb",   "wasm", "x86_64", "xtensa",
	"microblaze", NULL,
};

/* Prefixes of the last part of a target triplet. */
static const char *const systems[] = {
	"linux",   "gnu",    "musl",    "uclibc", "android",
	"elf",     "eabi",   "none",    "mingw",  "cygwin",
	"msvc",    "darwin", "freebsd", "netbsd", "openbsd",
	"solaris", "rtems",  "wasi",    NULL,
};

static const char *const suffixes[] = { " (deleted)", "-posix", "-win32",
	                                NULL };

/* What follows the first matching prefix, or NULL. */
static const char *after_prefix(const char *text, const char *const *prefixes)
{
	for (; *prefixes; prefixes++) {
		if (**prefixes == *text && text_starts(text, *prefixes))
			return text + strlen(*prefixes);
	}
	return NULL;
}

/* As in arm-, armv7a- and mipsel-, but not in archive-. */
static bool starts_with_architecture(const char *text)
{
	static const char *const byte_orders[] = { "-",   "el-",  "eb-",
		                                   "le-", "_be-", NULL };
	const char *rest = after_prefix(text, architectures);

	return rest && (after_prefix(rest, byte_orders) ||
	                strcspn(rest, "0123456789") < strcspn(rest, "-"));
}

static bool is_toolchain_name(struct tool_name name)
{
	const struct known_tool *tool = tool_find(name.text, name.length);

	return tool && !(tool->flags & TOOL_UTILITY);
}

static struct tool_name without_suffixes(struct tool_name name)
{
	for (const char *const *suffix = suffixes; *suffix; suffix++) {
		size_t length = strlen(*suffix);

		if (name.length > length &&
		    memcmp(name.text + name.length - length, *suffix, length) ==
		            0)
			name.length -= length;
	}
	return name;
}

/* The length of what precedes the digits and dots that end the name. */
static size_t before_number(struct tool_name name)
{
	size_t length = name.length;

	while (length > 0 && (isdigit((unsigned char)name.text[length - 1]) ||
	                      name.text[length - 1] == '.'))
		length--;
	return length;
}

/* A version after a dash, as in ghc-9.0.2. */
static struct tool_name without_version(struct tool_name name)
{
	size_t length = before_number(name);

	if (length > 1 && length < name.length && name.text[length - 1] == '-')
		name.length = length - 1;
	return name;
}

/* In python3.11 the digits are a version; in cc1 and bzip2 they are not. */
static struct tool_name without_joined_version(struct tool_name name)
{
	struct tool_name bare = { name.text, before_number(name) };

	bool joined = bare.length > 2 && bare.length < name.length &&
	              !is_toolchain_name(name) && is_toolchain_name(bare);
	return joined ? bare : name;
}

/* What follows the first dash. Its length is 0 if there is none. */
static struct tool_name after_dash(struct tool_name name)
{
	const char *dash = memchr(name.text, '-', name.length);
	size_t skipped = dash ? (size_t)(dash - name.text) + 1 : name.length;

	return (struct tool_name){ name.text + skipped, name.length - skipped };
}

/*
 * Removes a prefix such as x86_64-linux-gnu-. We cannot list every triplet, so
 * we require two of three signs: it starts with an architecture, it ends with a
 * system, and a known tool follows it.
 */
static struct tool_name without_triplet(struct tool_name name)
{
	if (after_dash(name).length == 0)
		return name;

	bool architecture = starts_with_architecture(name.text);
	struct tool_name best = name, part = name;

	for (int parts = 1; parts <= 4; parts++) {
		int signs = architecture +
		            (parts > 1 && after_prefix(part.text, systems));

		part = after_dash(part);
		if (part.length == 0)
			break;
		if (signs > 0 && is_toolchain_name(part))
			return part;
		if (signs == 2)
			best = part;
	}
	return best;
}

struct tool_name tool_name_in(const char *path)
{
	struct tool_name name = { path_name(path), strlen(path_name(path)) };

	name = without_version(without_suffixes(name));
	return without_joined_version(without_triplet(name));
}
