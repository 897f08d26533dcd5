#include "markers/presets/arguments.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool matches_any(const char *text, const char *const *globs)
{
	for (; *globs; globs++) {
		if (fnmatch(*globs, text, 0) == 0)
			return true;
	}
	return false;
}

/* The caller frees it. Pipes are left alone: reading would empty them. */
static char *read_response_file(const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return NULL;
	int file = open(path, O_RDONLY | O_CLOEXEC);
	if (file < 0)
		return NULL;
	char *text = malloc(status.st_size + 1);
	if (text) {
		ssize_t size = read(file, text, status.st_size);
		text[size > 0 ? size : 0] = '\0';
	}
	close(file);
	return text;
}

static bool response_file_matches(const char *path, const char *glob)
{
	char *text = read_response_file(path), *rest = text, *word;
	bool found = false;

	while (!found && (word = strsep(&rest, " \t\r\n\"'")))
		found = *word && fnmatch(glob, word, 0) == 0;
	free(text);
	return found;
}

bool arguments_match(char *const *arguments, const char *glob)
{
	for (; *arguments; arguments++) {
		const char *argument = *arguments;

		if (*argument == '@' ? response_file_matches(argument + 1, glob)
		                     : fnmatch(glob, argument, 0) == 0)
			return true;
	}
	return false;
}
