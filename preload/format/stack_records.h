#ifndef PT_FORMAT_STACK_RECORDS_H
#define PT_FORMAT_STACK_RECORDS_H

/* Who started a process: addresses, which the analyzer turns into names. */

#include "format/record.h"

enum {
	PT_STACK = 56, /* among the phase kinds */
	PT_MAX_FRAMES = 128,
	PT_MAX_BUILD_ID = 32,
};

/*
 * Has the same stamp as its SPAWN. Then: its frames, innermost first, and after
 * them the files that they refer to.
 */
struct PT_PACKED pt_stack {
	struct pt_stamp stamp;
	uint8_t frame_count;
	uint8_t file_count;
};

struct PT_PACKED pt_frame {
	uint64_t address; /* inside the call, as the file was linked */
	uint8_t file;
};

/* Then: its path as it was loaded, which is empty for the program. */
struct PT_PACKED pt_code_file {
	uint64_t modified_ns; /* tells builds apart where there is no id */
	uint8_t build_id_size;
	uint8_t build_id[PT_MAX_BUILD_ID]; /* a longer one is cut */
};

#endif
