#include "load/progress.h"

#include "base/measure.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define INTERVAL_NS (100 * MILLISECOND)
#define NEVER INT64_MAX

enum {
	/* So many files are worth a line at once. Fewer must prove slow. */
	MANY_FILES = 100,
	LINE_WIDTH = 40,
};

static int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

struct progress progress_start(size_t total)
{
	struct progress progress = { .total = total, .due_ns = NEVER };

	if (total > 1 && isatty(STDERR_FILENO))
		progress.due_ns =
			total >= MANY_FILES ? 0 : now_ns() + INTERVAL_NS;
	return progress;
}

void progress_update(struct progress *progress, size_t done)
{
	int64_t now = now_ns();

	if (now < progress->due_ns)
		return;
	fprintf(stderr, "\rReading files: %zu/%zu", done, progress->total);
	progress->due_ns = now + INTERVAL_NS;
	progress->shown = true;
}

void progress_clear(struct progress *progress)
{
	if (progress->shown)
		fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
	progress->shown = false;
}
