#include "fuzz/target.h"
#include "load/tree/ninja/deps_log.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buffer content = { 0 };

	buffer_add(&content, data, size);

	struct ninja_deps deps = ninja_deps_parse(content);
	FOR_EACH (output, &deps.files) {
		for (size_t i = 0; i < output->input_count; i++) {
			const struct ninja_file *input =
				ninja_deps_input(&deps, output, i);

			assert(!input ||
			       !memchr(input->path, 0, input->length));
		}
	}

	int status = deps.files.count > 0 ? 0 : -1;
	ninja_deps_release(&deps);
	return status;
}
