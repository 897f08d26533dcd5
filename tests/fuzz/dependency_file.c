#include "load/tree/dependency_file.h"
#include "fuzz/target.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct buffer path = { 0 };

	for (const char *at = text; dependency_file_next(&at, &path);)
		assert(path.size > 0 && path.size == strlen(path.data));
	buffer_release(&path);
	free(text);
	return 0;
}
