/* Follows a trace that grows in two steps, as `watch` does. */

#include "base/memory.h"
#include "cli/watch/tail.h"
#include "fuzz/reseal.h"
#include "fuzz/target.h"

#include <string.h>

static void append(struct trace_tail *tail, const char *data, size_t size)
{
	ssize_t written = write(tail->fd, data, size);
	off_t before = tail->offset;
	struct error err;

	assert(written == (ssize_t)size);
	tail_read(tail, &err);
	assert(before <= tail->offset &&
	       tail->offset <= lseek(tail->fd, 0, SEEK_CUR));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct trace_tail tail = { .path = "input",
		                   .fd = memfd_create("input", 0) };
	char *copy = memcpy(allocate(size + 1, 1), data, size);

	reseal(copy, size);
	append(&tail, copy, size / 2);
	append(&tail, copy + size / 2, size - size / 2);
	run_free(run_of_records(&tail.records));
	tail_close(&tail);
	free(copy);
	return 0;
}
