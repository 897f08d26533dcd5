#ifndef PT_TRACE_RESPONSE_H
#define PT_TRACE_RESPONSE_H

/* Response files: arguments that a command was given as `@file`. */

#include "base/buffer.h"
#include "base/hash.h"
#include "trace/state.h"

static inline uint64_t response_key(uint64_t image_id, const char *name)
{
	return hash_string(image_id, name);
}

/*
 * Adds the next argument to `word`, as gcc, clang and the linkers split them:
 * at white space, with quotes and escapes. Returns the rest, or NULL at the
 * end.
 */
const char *response_read_word(const char *text, struct buffer *word);

/* Sets the image's `args`, if the trace holds files that its `argv` names. */
void expand_response_files(struct trace_state *state, uint32_t image);

#endif
