#include "launch/sampler/importcfg.h"

#include "base/text.h"
#include "launch/trace_file/records.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
	MAX_IMPORTCFG_SIZE = 8 << 20
};

static const char *find_importcfg(const struct buffer *words)
{
	static const char option[] = "\0-importcfg";
	const char *found =
		memmem(buffer_text(words), words->size, option, sizeof option);
	struct stat status;

	if (!found)
		return NULL;
	found += sizeof option;
	return found[0] == '/' && stat(found, &status) == 0 &&
	                       S_ISREG(status.st_mode) &&
	                       status.st_size <= MAX_IMPORTCFG_SIZE
	               ? found
	               : NULL;
}

void record_importcfg(struct buffer *records, struct pt_inputs fixed,
                      const struct buffer *words)
{
	const char *path = find_importcfg(words);
	FILE *file = path ? fopen(path, "re") : NULL;
	if (!file)
		return;

	/* The file is $WORK/bNNN/importcfg. Cached packages are elsewhere. */
	size_t work_length = (size_t)(path_tail(path, 2) - path);
	size_t mark = record_begin(records, &fixed, sizeof fixed), capacity = 0;
	char *line = NULL;

	record_add_string(records, path);
	while (getline(&line, &capacity, file) > 0) {
		char *package = strchr(line, '=');

		line[strcspn(line, "\n")] = '\0';
		if (package && text_starts(line, "packagefile ") &&
		    strncmp(package + 1, path, work_length) == 0)
			record_add_string(records, package + 1);
	}
	record_end(records, mark, PT_INPUTS);
	free(line);
	fclose(file);
}
