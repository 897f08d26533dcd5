#include "load/tree/rlib.h"

#include "base/macros.h"
#include "base/text.h"
#include "io/disk_budget.h"

#include <ar.h>
#include <ctype.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	/* Incremental builds have up to 256 codegen units. */
	MAX_MEMBERS = 1024,
	/* The disk reads this much for each member's header. */
	BLOCK_BYTES = 4096,
};

/* False for the archive's symbol and name tables, and the crate's metadata. */
static bool is_object(const char *name)
{
	return name[0] == '/' ? isdigit((unsigned char)name[1])
	                      : !text_starts(name, "lib.rmeta");
}

static float parallelism_of(int file)
{
	off_t at = SARMAG, total = 0, largest = 0;
	struct ar_hdr header;

	for (int members = 0; members < MAX_MEMBERS; members++) {
		if (!disk_budget_take(BLOCK_BYTES) ||
		    pread(file, &header, sizeof header, at) != sizeof header ||
		    memcmp(header.ar_fmag, ARFMAG, sizeof header.ar_fmag) != 0)
			break;

		/* ar_size has no terminator, but ar_fmag stops the number. */
		off_t size = strtoll((char *)&header +
		                             offsetof(struct ar_hdr, ar_size),
		                     NULL, 10);
		if (size < 0)
			break;
		if (is_object(header.ar_name)) {
			total += size;
			largest = MAX(largest, size);
		}
		at += (off_t)sizeof header + size + size % 2;
	}
	return largest > 0 ? (float)total / (float)largest : 1;
}

float rlib_parallelism(const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return 1;

	int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (file < 0)
		return 1;

	float parallelism = parallelism_of(file);
	close(file);
	return parallelism;
}
