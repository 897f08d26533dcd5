#include "model/classify/file_refs.h"

#include "base/hash.h"
#include "base/text.h"
#include "model/classify/temporary.h"
#include "model/walk.h"

/* What a key stands for, if it is no file. */
enum {
	KEY_LIBRARY = 1,
	KEY_SCRIPT_DIR,
	KEY_PACKAGE,
};

static bool has_suffix(const char *path, size_t length, const char *suffix)
{
	size_t wanted = strlen(suffix);

	return length > wanted &&
	       memcmp(path + length - wanted, suffix, wanted) == 0;
}

static bool is_header(const char *path, size_t length)
{
	static const char *const suffixes[] = { ".h",   ".hh",  ".hpp", ".hxx",
		                                ".inc", ".gch", ".pch" };

	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		if (has_suffix(path, length, suffixes[i]))
			return true;
	}
	return false;
}

static void add_key(struct mentions *mentions, enum mention_kind kind,
                    uint64_t key)
{
	VECTOR_PUSH(&mentions->list, (struct mention){ key, .kind = kind });
}

static uint64_t library_key(const char *name, size_t length)
{
	return hash_bytes(KEY_LIBRARY, name, length);
}

/* -lfoo finds libfoo.a or libfoo.so.1, in directories that need not be named.
 */
static void offer_library(struct mentions *mentions, const char *path,
                          size_t length)
{
	const char *slash = memrchr(path, '/', length);
	const char *name = slash ? slash + 1 : path;
	size_t size = length - (size_t)(name - path);

	if (size < strlen("libx.a") || memcmp(name, "lib", 3) != 0)
		return;

	const char *suffix = has_suffix(name, size, ".a")
	                             ? name + size - 2
	                             : memmem(name, size, ".so", 3);
	if (suffix)
		add_key(mentions, MENTION_WRITE,
		        library_key(name + 3, (size_t)(suffix - name) - 3));
}

static void note_output(struct mentions *mentions, const char *path,
                        size_t length)
{
	offer_library(mentions, path, length);
	mentions->writes_header |= is_header(path, length);
	if (mentions->product.size > 0 || has_suffix(path, length, ".log"))
		return;
	buffer_add(&mentions->product, path, length);
	if (is_temporary(buffer_text(&mentions->product)))
		buffer_truncate(&mentions->product, 0);
}

void mentions_add(struct mentions *mentions, enum mention_kind kind,
                  const char *path, size_t length)
{
	if (length == 0 || (length == 1 && path[0] == '-') ||
	    (length > strlen("/dev/") && text_starts(path, "/dev/") &&
	     !memchr(path + strlen("/dev/"), '/', length - strlen("/dev/"))))
		return;

	if (kind == MENTION_WRITE)
		note_output(mentions, path, length);
	else
		mentions->names_inputs = true;
	if (kind == MENTION_READ && has_suffix(path, length, ".rmeta"))
		kind = MENTION_METADATA;
	add_key(mentions, kind, file_key(&mentions->dir, path, length));
}

static void add_dir(struct mentions *mentions, enum mention_kind kind,
                    uint64_t meaning, const char *path, size_t length)
{
	add_key(mentions, kind,
	        hash_combine(meaning, file_key(&mentions->dir, path, length)));
}

static size_t dir_length(const char *path)
{
	return (size_t)(path_name(path) - path);
}

/* Cargo keeps a package's sources in these directories, or else at its top. */
static size_t package_length(const char *source)
{
	static const char *const dirs[] = { "src/", "tests/", "examples/",
		                            "benches/" };

	for (size_t at = dir_length(source); at-- > 0;) {
		if (at > 0 && source[at - 1] != '/')
			continue;
		for (size_t i = 0; i < COUNT_OF(dirs); i++) {
			if (text_starts(source + at, dirs[i]))
				return at;
		}
	}
	return dir_length(source);
}

/*
 * Cargo runs a build script under another name than rustc gave it, in its
 * package's directory, and tells that package of it through the environment.
 */
static void add_crate(struct mentions *mentions, const char *output)
{
	const struct command_line *line = &mentions->line;
	const char *source = command_line_first(line, FILE_SOURCE);

	if (text_starts(path_name(output), "build_script_"))
		add_dir(mentions, MENTION_WRITE, KEY_SCRIPT_DIR, output,
		        dir_length(output));
	else if (source && text_ends(source, ".rs"))
		add_dir(mentions, MENTION_READ, KEY_PACKAGE, source,
		        package_length(source));
}

static void add_program(struct mentions *mentions, const char *path)
{
	if (!path || !strchr(path, '/'))
		return;

	add_key(mentions, MENTION_READ,
	        file_key(&mentions->dir, path, strlen(path)));
	if (text_starts(path_name(path), "build-script-")) {
		add_dir(mentions, MENTION_READ, KEY_SCRIPT_DIR, path,
		        dir_length(path));
		add_dir(mentions, MENTION_WRITE, KEY_PACKAGE, "", 0);
		mentions->names_inputs = true;
	}
}

static void add_named_file(struct mentions *mentions,
                           const struct named_file *file)
{
	size_t length = strlen(file->path);

	switch (file->use) {
	case FILE_OUTPUT:
		mentions_add(mentions, MENTION_WRITE, file->path, length);
		break;
	case FILE_LIBRARY:
		add_key(mentions, MENTION_READ,
		        library_key(file->path, length));
		break;
	case FILE_DEPENDENCIES:
	case FILE_LIBRARY_DIR:
		break;
	default:
		mentions_add(mentions, MENTION_READ, file->path, length);
	}
}

/* Returns whether the tool is known, and said what it writes. */
static bool add_tool(struct mentions *mentions, const struct process *process)
{
	if (process->role == ROLE_OTHER || process->role == ROLE_SHELL ||
	    process->role == ROLE_BUILD)
		return false;

	command_line_read(&mentions->line, process);
	FOR_EACH (file, &mentions->line.files)
		add_named_file(mentions, file);

	const char *output = command_line_first(&mentions->line, FILE_OUTPUT);
	if (output)
		add_crate(mentions, output);
	return output || process->role == ROLE_PROBE;
}

/* What a shell was given with -c, or NULL. */
static const char *script_of(const struct process *process)
{
	const char *const *word = process->args;

	if (!*word ||
	    (process->role != ROLE_SHELL && process->role != ROLE_PROBE))
		return NULL;
	for (word++; *word && **word == '-'; word++) {
		if ((*word)[1] != '-' && strchr(*word, 'c'))
			return word[1];
		if (text_ends(*word, "o") && word[1])
			word++;
	}
	return NULL;
}

static void add_process(struct mentions *mentions,
                        const struct process *process)
{
	dir_enter(&mentions->dir, process->cwd);
	add_program(mentions,
	            process->invoked ? process->invoked : process->exe);
	if (add_tool(mentions, process))
		return;

	const char *script = script_of(process);
	if (script)
		mentions_add_script(mentions, script);
	else
		mentions_add_arguments(mentions, process);
}

void mentions_add_step(struct mentions *mentions, const struct run *run,
                       const struct process *head)
{
	for (const struct process *process = head; process;
	     process = walk_below(run, head, process)) {
		/* Such a child repeats its driver, with temporary files. */
		bool repeats =
			process != head && !process->in_place &&
			process->role == ROLE_COMPILE &&
			mentions->product.size > 0 &&
			run_process(run, process->parent)->role == ROLE_DRIVER;

		if (!process->forked && !repeats)
			add_process(mentions, process);
	}
}

void mentions_clear(struct mentions *mentions)
{
	mentions->list.count = 0;
	buffer_truncate(&mentions->product, 0);
	mentions->names_inputs = mentions->writes_header = false;
}

void mentions_release(struct mentions *mentions)
{
	VECTOR_RELEASE(&mentions->list);
	buffer_release(&mentions->product);
	command_line_release(&mentions->line);
}
