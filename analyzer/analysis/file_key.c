#include "analysis/file_key.h"

#include "base/hash.h"

#include <stdbool.h>

/*
 * The key is a polynomial in the names, summed from the last. That way a `..`
 * is met before the name that it cancels, and a folder's key can be reused.
 */
struct sum {
	uint64_t key;
	uint64_t weight;
	size_t cancelled;
};

static void add_name(struct sum *sum, const char *name, size_t length)
{
	bool dots = length > 0 && name[0] == '.' && name[length - 1] == '.';

	if (length == 0 || (dots && length == 1))
		return;
	if (dots && length == 2) {
		sum->cancelled++;
	} else if (sum->cancelled > 0) {
		sum->cancelled--;
	} else {
		sum->key += sum->weight * hash_bytes(0, name, length);
		sum->weight *= 0x9e3779b97f4a7c15;
	}
}

static void add_path(struct sum *sum, const char *path, size_t length)
{
	for (const char *slash; (slash = memrchr(path, '/', length));) {
		size_t before = (size_t)(slash - path);

		add_name(sum, slash + 1, length - before - 1);
		length = before;
	}
	add_name(sum, path, length);
}

void folder_enter(struct folder *folder, const char *path)
{
	if (path != folder->path) {
		uint64_t key = path ? file_key(&(struct folder){ 0 }, path,
		                               strlen(path))
		                    : 0;
		*folder = (struct folder){ path, key };
	}
}

uint64_t file_key(const struct folder *folder, const char *path, size_t length)
{
	struct sum sum = { .weight = 1 };

	add_path(&sum, path, length);
	if (!folder->path || (length > 0 && path[0] == '/'))
		return sum.key;
	if (sum.cancelled == 0)
		return sum.key + sum.weight * folder->key;
	add_path(&sum, folder->path, strlen(folder->path));
	return sum.key;
}
