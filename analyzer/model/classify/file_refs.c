#include "model/classify/file_refs.h"

#include "base/hash.h"
#include "base/text.h"
#include "model/classify/syntax/syntax.h"
#include "model/classify/temporary.h"
#include "model/walk.h"

enum {
	/* Operands further than this from an end share one position. */
	MAX_POSITION = 4,
};

/* Seeds for the keys of dependencies that are not one file. */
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

static void add_key(struct file_refs *refs, enum file_ref_kind kind,
                    uint64_t key)
{
	VECTOR_PUSH(&refs->list, (struct file_ref){ key, .kind = kind });
}

/*
 * A step that writes libfoo.a or libfoo.so.1 provides -lfoo, whatever the
 * directory.
 */
static void provide_library(struct file_refs *refs, const char *path,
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
		add_key(refs, REF_WRITE,
		        hash_bytes(KEY_LIBRARY, name + 3,
		                   (size_t)(suffix - name) - 3));
}

static void note_output(struct file_refs *refs, const char *path, size_t length)
{
	provide_library(refs, path, length);
	refs->writes_header |= is_header(path, length);
	if (refs->product.size > 0 || has_suffix(path, length, ".log"))
		return;
	buffer_add(&refs->product, path, length);
	if (is_temporary(buffer_text(&refs->product)))
		buffer_truncate(&refs->product, 0);
}

void file_refs_add(struct file_refs *refs, enum file_ref_kind kind,
                   const char *path, size_t length)
{
	if (length == 0 || (length == 1 && path[0] == '-') ||
	    (length > strlen("/dev/") && text_starts(path, "/dev/") &&
	     !memchr(path + strlen("/dev/"), '/', length - strlen("/dev/"))))
		return;

	if (kind == REF_WRITE)
		note_output(refs, path, length);
	else
		refs->names_inputs = true;
	if (kind == REF_READ && has_suffix(path, length, ".rmeta"))
		kind = REF_METADATA;
	add_key(refs, kind, file_key(&refs->dir, path, length));
}

static void add_dir(struct file_refs *refs, enum file_ref_kind kind,
                    uint64_t meaning, const char *path, size_t length)
{
	add_key(refs, kind,
	        hash_combine(meaning, file_key(&refs->dir, path, length)));
}

static size_t dir_length(const char *path)
{
	return (size_t)(path_name(path) - path);
}

/*
 * No file links a Cargo build script to its neighbours: Cargo renames the
 * script after rustc builds it, and passes its results on in the environment.
 * So we use two made-up files. rustc writes the script's directory, which the
 * script reads; the script writes its package, which the package's crates read.
 */
static void add_crate(struct file_refs *refs, const char *output)
{
	const struct command_line *line = &refs->line;
	const char *source = command_line_first(line, FILE_SOURCE);

	if (text_starts(path_name(output), "build_script_"))
		add_dir(refs, REF_WRITE, KEY_SCRIPT_DIR, output,
		        dir_length(output));
	else if (source && text_ends(source, ".rs"))
		add_dir(refs, REF_READ, KEY_PACKAGE, source,
		        package_length(source));
}

static void add_program(struct file_refs *refs, const char *path)
{
	if (!path || !strchr(path, '/'))
		return;

	add_key(refs, REF_READ, file_key(&refs->dir, path, strlen(path)));
	if (text_starts(path_name(path), "build-script-") ||
	    text_starts(path_name(path), "build_script_")) {
		add_dir(refs, REF_READ, KEY_SCRIPT_DIR, path, dir_length(path));
		add_dir(refs, REF_WRITE, KEY_PACKAGE, "", 0);
		refs->names_inputs = refs->runs_build_script = true;
	}
}

/* Gives the operands from `first` on their positions: see struct file_ref. */
static void number_operands(struct file_refs *refs, size_t first,
                            uint64_t count, const char *tool)
{
	uint64_t index = 0;

	for (size_t i = first; i < refs->list.count; i++) {
		struct file_ref *ref = &refs->list.items[i];

		if (ref->kind != REF_OPERAND)
			continue;

		uint64_t from_start = ref->positions[0], from_end = from_start;
		if (!from_start) {
			from_start = MIN(index, MAX_POSITION);
			from_end = ~MIN(count - 1 - index, MAX_POSITION);
			index++;
		}
		ref->program = hash_string(0, tool);
		ref->positions[0] = hash_combine(ref->program, from_start);
		ref->positions[1] = hash_combine(ref->program, from_end);
	}
}

static void add_named_file(struct file_refs *refs,
                           const struct named_file *file, bool is_probe)
{
	size_t length = strlen(file->path);

	switch (file->use) {
	case FILE_OUTPUT:
		file_refs_add(refs, REF_WRITE, file->path, length);
		break;
	case FILE_UNKNOWN:
		file_refs_add(refs, is_probe ? REF_READ : REF_OPERAND,
		              file->path, length);
		break;
	case FILE_LIBRARY:
		add_key(refs, REF_READ,
		        hash_bytes(KEY_LIBRARY, file->path, length));
		break;
	case FILE_DEPENDENCIES:
	case FILE_LIBRARY_DIR:
	case FILE_UNRELATED:
		break;
	default:
		file_refs_add(refs, REF_READ, file->path, length);
	}
}

static void add_command_line(struct file_refs *refs,
                             const struct process *process)
{
	struct dir cwd = refs->dir;
	size_t first = refs->list.count;
	uint64_t without_option = 0;

	FOR_EACH (file, &refs->line.files) {
		size_t count = refs->list.count;

		if (file->dir)
			dir_enter(&refs->dir, file->dir);
		add_named_file(refs, file, process->role == ROLE_PROBE);
		if (file->use == FILE_UNKNOWN && refs->list.count > count) {
			refs->list.items[count].positions[0] = file->option;
			without_option += !file->option;
		}
	}
	number_operands(refs, first, without_option, process->tool);
	refs->dir = cwd;
}

void file_refs_add_process(struct file_refs *refs,
                           const struct process *process)
{
	dir_enter(&refs->dir, process->cwd);
	add_program(refs, process->invoked ?: process->exe);
	command_line_read(&refs->line, process);
	add_command_line(refs, process);
	if (refs->line.lists_all_files)
		return;

	/* The parsers of javac and of go, among others, skip some files. */
	const char *output = command_line_first(&refs->line, FILE_OUTPUT);
	if (output && process->role != ROLE_BUILD) {
		add_crate(refs, output);
	} else if (process->role != ROLE_PROBE) {
		command_line_guess(&refs->line, process);
		add_command_line(refs, process);
	}
}

void file_refs_add_step(struct file_refs *refs, const struct run *run,
                        const struct process *head)
{
	for (const struct process *process = head; process;
	     process = walk_below(run, head, process)) {
		/* cc1 only repeats what gcc named, with temporary files. */
		bool repeats_driver =
			process != head && !process->in_place &&
			process->role == ROLE_COMPILE &&
			refs->product.size > 0 &&
			run_process(run, process->parent)->role == ROLE_DRIVER;

		if (!process->forked && !repeats_driver)
			file_refs_add_process(refs, process);
	}
}

void file_refs_clear(struct file_refs *refs)
{
	refs->list.count = 0;
	buffer_truncate(&refs->product, 0);
	refs->names_inputs = refs->writes_header = refs->runs_build_script =
		false;
}

void file_refs_release(struct file_refs *refs)
{
	VECTOR_RELEASE(&refs->list);
	buffer_release(&refs->product);
	command_line_release(&refs->line);
}
