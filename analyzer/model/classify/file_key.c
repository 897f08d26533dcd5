#include "model/classify/file_key.h"

#include "base/hash.h"

#include <stdbool.h>

/*
 * The key is a polynomial over the hashes of the path's components, summed from
 * the last to the first. In that order we meet each `..` before the component
 * that it removes, and a directory's key can be added in one step.
 */
struct path_hash {
	uint64_t key;
	uint64_t weight;
	size_t pending_dotdots;
};

static void add_name(struct path_hash *sum, const char *name, size_t length)
{
	bool dots = length > 0 && name[0] == '.' && name[length - 1] == '.';

	if (length == 0 || (dots && length == 1))
		return;
	if (dots && length == 2) {
		sum->pending_dotdots++;
	} else if (sum->pending_dotdots > 0) {
		sum->pending_dotdots--;
	} else {
		sum->key += sum->weight * hash_bytes(0, name, length);
		sum->weight *= 0x9e3779b97f4a7c15;
	}
}

static void add_path(struct path_hash *sum, const char *path, size_t length)
{
	for (const char *slash; (slash = memrchr(path, '/', length));) {
		size_t before = (size_t)(slash - path);

		add_name(sum, slash + 1, length - before - 1);
		length = before;
	}
	add_name(sum, path, length);
}

void dir_enter(struct dir *dir, const char *path)
{
	if (path != dir->path) {
		uint64_t key =
			path ? file_key(&(struct dir){ 0 }, path, strlen(path))
			     : 0;
		*dir = (struct dir){ path, key };
	}
}

uint64_t file_key(const struct dir *dir, const char *path, size_t length)
{
	struct path_hash sum = { .weight = 1 };

	add_path(&sum, path, length);
	if (!dir->path || (length > 0 && path[0] == '/'))
		return sum.key;
	if (sum.pending_dotdots == 0)
		return sum.key + sum.weight * dir->key;
	add_path(&sum, dir->path, strlen(dir->path));
	return sum.key;
}
