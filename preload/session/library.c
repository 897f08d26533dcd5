#include "session/library.h"

#include "format/variables.h"
#include "session/settings.h"
#include "sys/bytes.h"
#include "sys/kernel.h"
#include "sys/pages.h"
#include "sys/symbols.h"

#include <linux/limits.h>
#include <unistd.h>

#define SELF_IS_ELF32 (sizeof(long) == 4)

static const char *dir = "";
static const char *own_path, *sibling_path;

static char *permanent_join(const char *head, size_t length, const char *tail)
{
	char *joined = permanent_alloc(length + length_of(tail) + 1);

	if (joined)
		put_text(put_bytes(joined, head, length), tail);
	return joined;
}

char *permanent_text(const char *text)
{
	return permanent_join("", 0, text);
}

static __attribute__((noinline)) char *join_to_cwd(const char *prefix,
                                                   const char *path)
{
	char cwd[PATH_MAX] = { 0 };
	long size = SYSCALL(SYS_getcwd, cwd, sizeof cwd);
	if (size <= 0 || cwd[0] != '/')
		return NULL;

	if (after_prefix(path, "./"))
		path += 2;
	char *joined = permanent_alloc(length_of(prefix) + (size_t)size +
	                               length_of(path) + 1);
	if (joined)
		put_text(put_text(put_text(put_text(joined, prefix), cwd), "/"),
		         path);
	return joined;
}

char *permanent_path(const char *prefix, const char *path)
{
	char *joined = path[0] == '/' ? NULL : join_to_cwd(prefix, path);

	return joined ? joined
	              : permanent_join(prefix, length_of(prefix), path);
}

static bool fits_preload(const char *path)
{
	return path && !path[span_until(path, PRELOAD_SEPARATORS)];
}

void library_locate(void)
{
	own_path = loaded_path();
	if (own_path[0] != '/') {
		const char *absolute = permanent_path("", own_path);
		if (fits_preload(absolute))
			own_path = absolute;
	}

	size_t length = dir_length(own_path, length_of(own_path));
	const char *own_dir = permanent_join(own_path, length, "");
	if (own_dir)
		dir = own_dir;
	sibling_path = permanent_join(own_path, length,
	                              SELF_IS_ELF32 ? PT_LIBRARY_FILE
	                                            : PT_LIBRARY32_FILE);
}

void library_choose_files(void)
{
	const char *own =
		SELF_IS_ELF32 ? PT_FILES_LIBRARY32_FILE : PT_FILES_LIBRARY_FILE;
	const char *sibling =
		SELF_IS_ELF32 ? PT_FILES_LIBRARY_FILE : PT_FILES_LIBRARY32_FILE;
	size_t length = length_of(dir);

	if (!same_text(own_path + length, own)) {
		const char *path = permanent_join(dir, length, own);
		if (!library_is_reachable(path))
			return;
		own_path = path;
	}
	sibling_path = permanent_join(dir, length, sibling);
}

const char *library_dir(void)
{
	return dir;
}

const char *library_path(bool elf32)
{
	return elf32 == SELF_IS_ELF32 ? own_path : sibling_path;
}

bool library_is_reachable(const char *path)
{
	return fits_preload(path) && sys_can_access(path, R_OK);
}

static bool is_ours(const char *item, size_t length)
{
	size_t skipped = dir_length(item, length);

	return same_bytes(item + skipped, length - skipped, PT_LIBRARY_FILE) ||
	       same_bytes(item + skipped, length - skipped,
	                  PT_LIBRARY32_FILE) ||
	       same_bytes(item + skipped, length - skipped,
	                  PT_FILES_LIBRARY_FILE) ||
	       same_bytes(item + skipped, length - skipped,
	                  PT_FILES_LIBRARY32_FILE) ||
	       same_bytes(item, length, loaded_path()) ||
	       same_bytes(item, length, own_path);
}

struct preload_item preload_find(const char *list)
{
	struct preload_item item = { 0 };

	while (*list) {
		size_t length = span_until(list, PRELOAD_SEPARATORS);
		if (length && is_ours(list, length)) {
			item.start = list;
			item.length = length;
		} else if (length) {
			item.has_others = true;
		}
		list += length ? length : 1;
	}
	return item;
}

size_t preload_size(const char *list, const char *path)
{
	return sizeof PRELOAD_PREFIX ":" + length_of(list) +
	       (path ? length_of(path) : 0);
}

void preload_rewrite(char *entry, const char *list, const char *path)
{
	char *value = put_text(entry, PRELOAD_PREFIX), *end = value;

	while (*list || path) {
		size_t length = span_until(list, PRELOAD_SEPARATORS);
		const char *item = list;
		bool replaced = !*list || (length && is_ours(list, length));

		list += length ? length : *list != '\0';
		if (replaced) {
			item = path;
			length = path ? length_of(path) : 0;
			path = NULL;
		}
		if (length && end != value)
			end = put_text(end, ":");
		end = put_bytes(end, item, length);
	}
}
