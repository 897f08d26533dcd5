#include "markers/presets/scalac/java_command.h"

#include "markers/presets/arguments.h"
#include "markers/presets/preset.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CLASS_PATH_OPTIONS "-cp", "-classpath", "--class-path"

/* A jar ends with its list of entries. A compiler's is about 400 KiB. */
enum {
	DIRECTORY_LIMIT = 2 << 20
};

static bool takes_next_argument(const char *option)
{
	return !strchr(option, '=') &&
	       matches_any(option,
	                   STRINGS(CLASS_PATH_OPTIONS, "-p", "--*-module*",
	                           "--module-path", "--add-*",
	                           "--enable-native-access"));
}

int java_main_class(int argc, char *const *argv)
{
	for (int i = 1; i < argc; i++) {
		if (argv[i][0] != '-')
			return i;
		if (matches_any(argv[i], STRINGS("-jar", "-m", "--module",
		                                 "--module=*")))
			break;
		i += takes_next_argument(argv[i]);
	}
	return 0;
}

static bool jar_holds(const char *path, const char *entry)
{
	int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (file < 0)
		return false;
	size_t size = lseek(file, 0, SEEK_END);
	char *jar = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
	close(file);
	if (jar == MAP_FAILED)
		return false;

	size_t tail = size < DIRECTORY_LIMIT ? size : DIRECTORY_LIMIT;
	bool found = memmem(jar + size - tail, tail, entry, strlen(entry));
	munmap(jar, size);
	return found;
}

struct jar_search {
	const char *jars;
	const char *entry;
	const char *referrer; /* the jar whose manifest is being read */
	bool found;
};

static void check_jar(struct jar_search *search, const char *path)
{
	search->found = search->found ||
	                (fnmatch(search->jars, basename(path), 0) == 0 &&
	                 jar_holds(path, search->entry));
}

static void decode_url(char *url)
{
	char *path = url;

	while (*url) {
		if (url[0] == '%' && isxdigit(url[1]) && isxdigit(url[2])) {
			*path++ = (char)strtol((char[]){ url[1], url[2], 0 },
			                       NULL, 16);
			url += 3;
		} else {
			*path++ = *url++;
		}
	}
	*path = '\0';
}

/* A manifest's Class-Path lists URLs, which may be relative to its jar. */
static void check_attribute(const char *name, const char *value, void *context)
{
	struct jar_search *search = context;
	char *copy = strcasecmp(name, "Class-Path") == 0 ? strdup(value) : NULL;
	int directory = (int)(basename(search->referrer) - search->referrer);
	char *rest = copy, *url, *path;

	while ((url = strsep(&rest, " "))) {
		if (strncmp(url, "file:", strlen("file:")) == 0)
			url += strlen("file:");
		decode_url(url);
		if (asprintf(&path, "%.*s%s", *url == '/' ? 0 : directory,
		             search->referrer, url) < 0)
			break;
		check_jar(search, path);
		free(path);
	}
	free(copy);
}

/* The launcher's own library reads manifests, which are compressed. */
static void check_manifest(struct jar_search *search, const char *jar)
{
	int (*each_attribute)(const char *jar, typeof(check_attribute) *visit,
	                      void *context) =
		symbol_find("libjli*", "JLI_ManifestIterate");

	search->referrer = jar;
	if (each_attribute && fnmatch("*.jar", jar, 0) == 0)
		each_attribute(jar, check_attribute, search);
}

/* An element of a class path may end in a wildcard. */
static bool element_holds(const char *element, const char *jars,
                          const char *entry)
{
	struct jar_search search = { .jars = jars, .entry = entry };
	glob_t files;

	if (glob(element, GLOB_NOCHECK | GLOB_NOSORT, NULL, &files) != 0)
		return false;
	for (size_t i = 0; i < files.gl_pathc; i++)
		check_jar(&search, files.gl_pathv[i]);
	for (size_t i = 0; i < files.gl_pathc && !search.found; i++)
		check_manifest(&search, files.gl_pathv[i]);
	globfree(&files);
	return search.found;
}

/* Accepts NULL. */
static bool path_holds(const char *path, const char *jars, const char *entry)
{
	char *copy = path ? strdup(path) : NULL, *rest = copy, *element;
	bool found = false;

	while (!found && (element = strsep(&rest, ":")))
		found = element_holds(element, jars, entry);
	free(copy);
	return found;
}

/* The class path that argv[index] gives, or NULL. */
static const char *path_argument(char *const *argv, int index)
{
	const char *argument = argv[index];

	if (matches_any(argv[index - 1], STRINGS(CLASS_PATH_OPTIONS)))
		return argument;
	if (matches_any(argument,
	                STRINGS("--class-path=*", "-Djava.class.path=*",
	                        "-Xbootclasspath/a:*")))
		return strpbrk(argument, "=:") + 1;
	return NULL;
}

bool java_path_holds(int argc, char *const *argv, const char *jars,
                     const char *entry)
{
	bool overridden = false;

	for (int i = 1; i < argc; i++) {
		const char *path = path_argument(argv, i);

		if (path_holds(path, jars, entry))
			return true;
		overridden |= path != NULL;
	}
	return !overridden && path_holds(getenv("CLASSPATH"), jars, entry);
}
