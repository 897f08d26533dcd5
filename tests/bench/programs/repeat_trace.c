/*
 * usage: repeat_trace COPIES <TRACE >LARGE
 * Writes the processes of a trace many times over, with new ids, as if that
 * many builds had run side by side. Leaves out the launcher's records.
 */

#include "format/process_records.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	MAX_TRACE_SIZE = 64 << 20
};

static bool is_about_a_process(unsigned kind)
{
	return kind <= PT_END_DETAIL || kind >= PT_FIRST_PHASE_KIND;
}

/* Ids are random, so the next number is free too. */
static void renumber(struct pt_header *header)
{
	struct pt_start *start = (struct pt_start *)(header + 1);

	start->stamp.process++;
	if (pt_header_kind(header) == PT_START && start->parent != 0)
		start->parent++;
	pt_seal(header, pt_header_kind(header), pt_body_size(header));
}

int main(int argc, char **argv)
{
	static char trace[MAX_TRACE_SIZE];
	size_t size = fread(trace, 1, sizeof trace, stdin);

	if (argc != 2 || size == sizeof trace)
		return 2;
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
		for (size_t at = 0, length; at < size; at += length) {
			struct pt_header *header = (void *)(trace + at);

			length = sizeof *header + pt_body_size(header);
			if (!is_about_a_process(pt_header_kind(header)))
				continue;
			renumber(header);
			fwrite(header, 1, length, stdout);
		}
	}
	return fflush(stdout) != 0;
}
