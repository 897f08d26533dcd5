#include "load/progress.h"

#include "base/clock.h"

#include <stdio.h>
#include <unistd.h>

#define INTERVAL_NS (100 * MILLISECOND)
#define NEVER INT64_MAX

enum {
	/* Show the line at once for this many files, or else after a delay. */
	MANY_FILES = 100,
	LINE_WIDTH = 40,
};

struct progress_line progress_start(size_t total)
{
	struct progress_line progress = { .total = total, .due_ns = NEVER };

	if (total > 1 && isatty(STDERR_FILENO))
		progress.due_ns =
			total >= MANY_FILES ? 0 : clock_now() + INTERVAL_NS;
	return progress;
}

void progress_update(struct progress_line *progress, size_t done)
{
	int64_t now = clock_now();

	if (now < progress->due_ns)
		return;
	fprintf(stderr, "\rReading files: %zu/%zu", done, progress->total);
	progress->due_ns = now + INTERVAL_NS;
	progress->shown = true;
}

void progress_clear(struct progress_line *progress)
{
	if (progress->shown)
		fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
	progress->shown = false;
}
