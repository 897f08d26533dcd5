#include "load/files.h"

#include "base/clock.h"
#include "base/text.h"
#include "io/disk_budget.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

struct dir_walk {
	struct files *files;
	const char *top;
	VECTOR(const char *) pending;
};

static bool is_skipped(const char *name)
{
	return (name[0] == '.' && strcmp(name, ".ninja_log") != 0) ||
	       text_ends(name, ".old");
}

/* Skips a file that has vanished, as files do while a build is running. */
static void visit(struct dir_walk *walk, int parent, const char *dir,
                  const char *name)
{
	struct stat status;

	if (is_skipped(name) ||
	    fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
		return;

	const char *path = pool_format(&walk->files->paths, "%s%s%s", dir,
	                               text_ends(dir, "/") ? "" : "/", name);
	if (S_ISDIR(status.st_mode)) {
		VECTOR_PUSH(&walk->pending, path);
		return;
	}
	if (S_ISLNK(status.st_mode) && fstatat(parent, name, &status, 0) < 0)
		return;
	if (S_ISREG(status.st_mode))
		VECTOR_PUSH(&walk->files->list,
		            (struct file){ path, walk->top,
		                           clock_ns(status.st_mtim),
		                           file_identity(&status) });
}

static int list_dir(struct dir_walk *walk, const char *dir, struct error *err)
{
	DIR *stream = opendir(dir);

	if (!stream)
		return fail_errno(err, "%s", dir);
	for (const struct dirent *entry; (entry = readdir(stream));)
		visit(walk, dirfd(stream), dir, entry->d_name);
	closedir(stream);
	return 0;
}

static int compare_paths(const void *left, const void *right)
{
	const struct file *a = left, *b = right;

	return strcmp(a->path, b->path);
}

static int add_dir(struct files *files, const char *top, struct error *err)
{
	struct dir_walk walk = { .files = files, .top = top };
	size_t first = files->list.count;
	int status = list_dir(&walk, top, err);

	while (status == 0 && walk.pending.count > 0)
		status = list_dir(
			&walk, walk.pending.items[--walk.pending.count], err);
	VECTOR_RELEASE(&walk.pending);
	if (files->list.count > first)
		qsort(files->list.items + first, files->list.count - first,
		      sizeof(struct file), compare_paths);
	return status;
}

struct file file_named(const char *path)
{
	struct stat status;

	/* If stat() fails, opening the file will report the error. */
	bool regular = strcmp(path, "-") != 0 && stat(path, &status) == 0 &&
	               S_ISREG(status.st_mode);
	return (struct file){ path, NULL,
		              regular ? clock_ns(status.st_mtim) : UNKNOWN,
		              regular ? file_identity(&status) : 0 };
}

int files_add(struct files *files, const char *path, struct error *err)
{
	if (is_dir(path))
		return add_dir(files, path, err);
	VECTOR_PUSH(&files->list, file_named(path));
	return 0;
}

const char *file_title(const struct file *file, struct pool *strings)
{
	static const char *const endings[] = { ".gz", ".zst", ".json",
		                               ".time-trace" };
	const char *name = file->dir ? file->path + strlen(file->dir)
	                             : path_name(file->path);

	if (!known(file->written_ns))
		return NULL;
	name += strspn(name, "/");

	size_t length = strlen(name);
	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		size_t ending = strlen(endings[i]);
		if (length > ending &&
		    memcmp(name + length - ending, endings[i], ending) == 0)
			length -= ending;
	}
	return pool_intern_bytes(strings, name, length);
}

bool is_dir(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && stat(path, &status) == 0 &&
	       S_ISDIR(status.st_mode);
}

void files_release(struct files *files)
{
	VECTOR_RELEASE(&files->list);
	pool_release(&files->paths);
}
