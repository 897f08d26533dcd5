#include "io/git_ignore.h"

#include "base/macros.h"
#include "base/text.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The files of rules that apply to a whole work tree. */
struct work_tree {
	size_t top_length; /* of its path, without the last slash */
	char common_dir[PATH_MAX];
	char user_rules[PATH_MAX];
};

/* Returns NULL unless it is a regular file: a pipe could block us. */
PRINTF_LIKE(1)
static FILE *open_text(const char *format, ...)
{
	char path[PATH_MAX];
	struct stat file;
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof path, format, args);
	va_end(args);
	return stat(path, &file) == 0 && S_ISREG(file.st_mode)
	               ? fopen(path, "re")
	               : NULL;
}

/* Drops a BOM and trailing blanks. Closes the file at its end. */
static char *next_line(FILE *file, char line[PATH_MAX])
{
	if (!file)
		return NULL;
	if (!fgets(line, PATH_MAX, file)) {
		fclose(file);
		return NULL;
	}
	for (size_t end = strlen(line); end && strchr(" \r\n", line[end - 1]);)
		line[--end] = '\0';
	return line + (text_starts(line, "\xef\xbb\xbf") ? 3 : 0);
}

/* A linked work tree's .git names a directory, which names the common one. */
static void follow_pointer(FILE *file, const char *key, char dir[PATH_MAX])
{
	char line[PATH_MAX];

	for (const char *text; (text = next_line(file, line));) {
		const char *target = text_after(text, key);
		size_t kept = target && *target != '/' ? strlen(dir) : 0;

		if (target)
			snprintf(dir + kept, PATH_MAX - kept, "%s%s",
			         kept ? "/" : "", target);
	}
}

static bool find_top(struct work_tree *tree, const char *path)
{
	char *dir = tree->common_dir;
	struct stat git;

	for (size_t length = strlen(path); length-- > 0;) {
		if (path[length] != '/')
			continue;
		snprintf(dir, PATH_MAX, "%.*s/.git", (int)length, path);
		if (stat(dir, &git) < 0)
			continue;
		tree->top_length = length;
		if (!S_ISDIR(git.st_mode)) {
			FILE *pointer = open_text("%s", dir);

			dir[length] = '\0';
			follow_pointer(pointer, "gitdir: ", dir);
			follow_pointer(open_text("%s/commondir", dir), "", dir);
		}
		return !text_starts(path + length, "/.git/");
	}
	return false;
}

static void read_config(struct work_tree *tree, FILE *file, const char *home)
{
	char line[PATH_MAX], key[16], value[1024];

	for (const char *text; (text = next_line(file, line));) {
		if (sscanf(text, " %15[a-zA-Z]%*[ \t=\"]%1023[^\"]", key,
		           value) != 2 ||
		    strcasecmp(key, "excludesFile") != 0)
			continue;
		snprintf(tree->user_rules, PATH_MAX, "%s%s",
		         *value == '~' ? home : "", value + (*value == '~'));
	}
}

static void find_user_rules(struct work_tree *tree)
{
	const char *home = getenv("HOME") ?: "";
	const char *xdg = getenv("XDG_CONFIG_HOME") ?: "";
	const char *base = *xdg ? xdg : home;
	const char *git = *xdg ? "git" : ".config/git";

	snprintf(tree->user_rules, PATH_MAX, "%s/%s/ignore", base, git);
	read_config(tree, open_text("/etc/gitconfig"), home);
	read_config(tree, open_text("%s/%s/config", base, git), home);
	read_config(tree, open_text("%s/.gitconfig", home), home);
	read_config(tree, open_text("%s/config", tree->common_dir), home);
}

/* Part by part, where a part `**` stands for any number of parts. */
static bool matches_path(const char *pattern, const char *path)
{
	const char *retry_pattern = NULL, *retry_path = NULL;
	char glob[PATH_MAX], name[PATH_MAX];

	while (*path) {
		int glob_size = (int)strcspn(pattern, "/");
		int name_size = (int)strcspn(path, "/");

		snprintf(glob, sizeof glob, "%.*s", glob_size, pattern);
		snprintf(name, sizeof name, "%.*s", name_size, path);
		pattern += glob_size + (pattern[glob_size] == '/');
		if (text_equal(glob, "**")) {
			retry_pattern = pattern;
			retry_path = path;
		} else if (fnmatch(glob, name, 0) == 0) {
			path += name_size + (path[name_size] == '/');
		} else if (retry_path) {
			retry_path += strcspn(retry_path, "/");
			path = retry_path += *retry_path == '/';
			pattern = retry_pattern;
		} else {
			return false;
		}
	}
	return !*pattern;
}

/* The last rule that matches decides. `path` is relative to the rules. */
static void apply_rules(FILE *file, const char *path, bool is_dir,
                        bool *ignored)
{
	char line[PATH_MAX];

	for (char *rule; (rule = next_line(file, line));) {
		bool negated = *rule == '!', dirs_only = text_ends(rule, "/");
		const char *pattern = rule + negated;

		if (*rule == '#' || (dirs_only && !is_dir))
			continue;
		if (dirs_only)
			rule[strlen(rule) - 1] = '\0';
		if (strchr(pattern, '/')
		            ? matches_path(pattern + (*pattern == '/'), path)
		            : fnmatch(pattern, path_name(path), 0) == 0)
			*ignored = !negated;
	}
}

static bool is_ignored(const struct work_tree *tree, const char *path,
                       bool is_dir)
{
	const char *top = path + tree->top_length;
	bool ignored = false;

	apply_rules(open_text("%s", tree->user_rules), top + 1, is_dir,
	            &ignored);
	apply_rules(open_text("%s/info/exclude", tree->common_dir), top + 1,
	            is_dir, &ignored);
	for (const char *end = top; end; end = strchr(end + 1, '/'))
		apply_rules(
			open_text("%.*s/.gitignore", (int)(end - path), path),
			end + 1, is_dir, &ignored);
	return ignored;
}

bool git_would_list(const char *path)
{
	struct work_tree tree;
	char dir[PATH_MAX];

	if (!find_top(&tree, path))
		return false;
	find_user_rules(&tree);

	/* No rule can bring back a file from an ignored directory. */
	for (const char *end = path + tree.top_length;
	     (end = strchr(end + 1, '/'));) {
		snprintf(dir, sizeof dir, "%.*s", (int)(end - path), path);
		if (is_ignored(&tree, dir, true))
			return false;
	}
	return !is_ignored(&tree, path, false);
}
