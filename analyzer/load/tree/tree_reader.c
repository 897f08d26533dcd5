#include "load/tree/tree_reader.h"

#include "base/clock.h"
#include "io/disk_budget.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* File times come from a clock that advances only once a tick. */
#define TICK_NS (10 * MILLISECOND)

struct tree_file tree_find(struct tree_reader *tree, const char *dir,
                           const char *path)
{
	struct stat status;

	buffer_truncate(&tree->path, 0);
	if (path[0] != '/')
		buffer_format(&tree->path, "%s/", dir);
	buffer_add_text(&tree->path, path);
	if (stat(buffer_text(&tree->path), &status) != 0)
		return (struct tree_file){ UNKNOWN, UNKNOWN, UNKNOWN, 0 };
	return (struct tree_file){
		clock_ns(status.st_mtim),
		clock_ns(status.st_ctim),
		S_ISREG(status.st_mode) ? status.st_size : UNKNOWN,
		file_identity(&status),
	};
}

bool tree_read(struct tree_reader *tree, struct tree_file file,
               struct buffer *content)
{
	char block[16384];

	/* Opening anything but a plain file could block, or have an effect. */
	buffer_truncate(content, 0);
	if (!known(file.size))
		return false;
	if (!disk_budget_take((uint64_t)file.size)) {
		tree->over_budget = true;
		return false;
	}

	int fd = open(tree->path.data, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return false;
	for (ssize_t size; content->size < (size_t)file.size &&
	                   (size = read(fd, block, sizeof block)) > 0;)
		buffer_add(content, block, (size_t)size);
	close(fd);
	return true;
}

bool dated_before(const struct tree_reader *tree, int64_t date_ns,
                  int64_t time_ns)
{
	return measure_subtract(date_ns, tree->run->unix_ns) <
	       time_ns - TICK_NS;
}

bool dated_after(const struct tree_reader *tree, int64_t date_ns,
                 int64_t time_ns)
{
	return measure_subtract(date_ns, tree->run->unix_ns) >
	       time_ns + TICK_NS;
}
