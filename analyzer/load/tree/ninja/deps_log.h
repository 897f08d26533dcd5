#ifndef PT_LOAD_TREE_NINJA_DEPS_LOG_H
#define PT_LOAD_TREE_NINJA_DEPS_LOG_H

/* .ninja_deps, where ninja keeps the dependency files that it deletes. */

#include "base/buffer.h"
#include "base/map.h"
#include "base/vector.h"

struct ninja_file {
	const char *path; /* as the manifest spells it; not terminated */
	uint32_t length;
	uint32_t input_count;
	const char *inputs; /* or NULL */
};

/* A zeroed one lists nothing. */
struct ninja_deps {
	struct buffer content;
	VECTOR(struct ninja_file) files;
	struct map index; /* by a hash of the path */
};

/* Takes ownership of `content`. Ignores all records from the first damaged. */
struct ninja_deps ninja_deps_parse(struct buffer content);

void ninja_deps_release(struct ninja_deps *deps);

/* NULL unless the inputs of that output are listed. */
const struct ninja_file *ninja_deps_find(const struct ninja_deps *deps,
                                         const char *output);

/* NULL if that entry is damaged. */
const struct ninja_file *ninja_deps_input(const struct ninja_deps *deps,
                                          const struct ninja_file *output,
                                          size_t index);

#endif
