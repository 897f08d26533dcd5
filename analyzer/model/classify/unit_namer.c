#include "model/classify/unit_namer.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "model/classify/temporary.h"

struct unit_namer unit_namer_new(struct run *run)
{
	size_t count = run->processes.count;
	struct unit_namer namer = {
		.run = run,
		.base = run->cwd
		                ?: count ? run->processes.items[0].cwd
		                         : NULL,
		.relative_to = ALLOCATE(uint32_t, count),
	};

	for (size_t id = 0; id < count; id++)
		namer.relative_to[id] = NONE;
	return namer;
}

static void inherit_unit(struct unit_namer *namer, struct process *process,
                         uint32_t from)
{
	if (from == NONE)
		return;
	process->unit = run_process(namer->run, from)->unit;
	namer->relative_to[process_id(namer->run, process)] =
		namer->relative_to[from];
	if (namer->packages)
		namer->packages[process_id(namer->run, process)] =
			namer->packages[from];
}

/*
 * Keeps the path as typed, but shortens an absolute or ../ path that lies under
 * the base directory.
 */
static void name_by_path(struct unit_namer *namer, struct process *process,
                         const char *path)
{
	uint32_t id = process_id(namer->run, process);
	const char *below = NULL;

	if (*path == '/' || text_starts(path, "../"))
		below = path_below(
			path_resolve(&namer->scratch, process->cwd, path),
			namer->base);
	if (!below && *path != '/' && process->cwd != namer->base) {
		namer->relative_to[id] = id;
		namer->has_other_dirs = true;
	}
	path = below ?: text_after(path, "./") ?: path;
	process->unit = pool_intern(&namer->run->strings, path);
}

static uint64_t writer_key(const struct process *process, const char *path)
{
	return hash_string(process->parent, path);
}

/* For a root, a process that has no unit and whose role is ROLE_OTHER. */
static const struct process *parent_of(const struct unit_namer *namer,
                                       const struct process *process)
{
	return run_process(namer->run, process->parent) ?: &blank_process;
}

static void name_by_sources(struct unit_namer *namer, struct process *process,
                            const char *first, size_t count)
{
	uint32_t writer = map_get(&namer->writers, writer_key(process, first));

	if (writer != NONE) {
		inherit_unit(namer, process, writer);
	} else if (!is_temporary(first)) {
		name_by_path(namer, process, first);
		if (count > 1)
			process->unit = pool_format(&namer->run->strings,
			                            "%s and %zu more",
			                            process->unit, count - 1);
	}
}

static void name_by_output(struct unit_namer *namer, struct process *process,
                           const struct command_line *line)
{
	const char *output = command_line_first(line, FILE_OUTPUT);

	/* cargo's user knows `app`, not deps/app-0e97e95f85c688cc. */
	if (output && !is_temporary(output) &&
	    !(is_hashed(output) && parent_of(namer, process)->unit))
		name_by_path(namer, process, output);
}

static void name_by_package(struct unit_namer *namer, struct process *process,
                            const struct command_line *line)
{
	struct run *run = namer->run;

	process->unit = pool_intern(&run->strings, line->name);
	if (!line->package)
		return;
	if (!namer->packages)
		namer->packages = ALLOCATE(const char *, run->processes.count);
	namer->packages[process_id(run, process)] = pool_intern(
		&run->strings,
		path_resolve(&namer->scratch, process->cwd, line->package));
}

/* `cc -MM *.c >deps.mk` is known by the one file that it makes. */
static void name_by_redirection(struct unit_namer *namer,
                                struct process *process)
{
	const struct process *shell = parent_of(namer, process);

	if (shell->role != ROLE_SHELL)
		return;
	command_line_read(&namer->parent_line, shell);
	if (command_line_count(&namer->parent_line, FILE_OUTPUT) == 1)
		name_by_output(namer, process, &namer->parent_line);
}

static bool has_argument(const struct process *process, const char *word)
{
	for (const char *const *arg = process->args; *arg; arg++) {
		if (text_equal(*arg, word))
			return true;
	}
	return false;
}

/*
 * nvcc takes one source at a time through a dozen helpers, each behind a shell.
 * Those that get an intermediate file work on the last source that was named.
 * Returns whether the process is such a helper, or the child of one.
 */
static bool follow_nvcc(struct unit_namer *namer, struct process *process,
                        const struct command_line *line)
{
	const struct process *shell = parent_of(namer, process);
	const struct process *nvcc = parent_of(namer, shell);
	uint32_t id = process_id(namer->run, process);

	if (map_get(&namer->helpers, process->parent) == process->parent)
		return process->parent != NONE;
	if (shell->role != ROLE_SHELL || !text_equal(nvcc->tool, "nvcc"))
		return false;

	const char *source = command_line_first(line, FILE_SOURCE);
	if (!source)
		return false;
	if (has_argument(nvcc, source)) {
		map_put(&namer->helpers, shell->parent, id);
		return false;
	}
	inherit_unit(namer, process, map_get(&namer->helpers, shell->parent));
	map_put(&namer->helpers, id, id);
	return true;
}

static void name_by_command(struct unit_namer *namer, struct process *process,
                            const struct command_line *line)
{
	size_t sources = command_line_count(line, FILE_SOURCE);
	bool is_driver =
		process->role == ROLE_DRIVER || process->role == ROLE_CACHE;
	bool is_linker =
		process->role == ROLE_LINK || process->role == ROLE_ARCHIVE;

	if (follow_nvcc(namer, process, line))
		return;
	if (line->name)
		name_by_package(namer, process, line);
	else if (!is_linker && (sources == 1 || (sources > 1 && !is_driver)))
		name_by_sources(namer, process,
		                command_line_first(line, FILE_SOURCE), sources);
	else if (is_linker || process->role == ROLE_COMPILE ||
	         (is_driver && line->stage != STAGE_OBJECT))
		name_by_output(namer, process, line);
	if (!process->unit && is_driver && sources > 1 &&
	    line->stage == STAGE_PREPROCESS)
		name_by_redirection(namer, process);
}

static void note_output(struct unit_namer *namer, const struct process *process,
                        const struct command_line *line)
{
	const char *output = command_line_first(line, FILE_OUTPUT);

	/* Whatever a driver's child writes is intermediate, by any name. */
	if (output && process->unit && process->next_sibling != NONE &&
	    (parent_of(namer, process)->role == ROLE_DRIVER ||
	     is_temporary(output)))
		map_put(&namer->writers, writer_key(process, output),
		        process_id(namer->run, process));
}

void unit_namer_name(struct unit_namer *namer, struct process *process,
                     const struct command_line *line)
{
	if (process->role == ROLE_PROBE)
		return;
	if (line && line->files.count == 0 && !line->name)
		line = NULL;
	if (line && process->role != ROLE_LTO &&
	    parent_of(namer, process)->role != ROLE_LTO)
		name_by_command(namer, process, line);
	if (!process->unit)
		inherit_unit(namer, process, process->parent);
	if (!line)
		return;
	/* Source code from a pipe has no name, so use the output's. */
	if (!process->unit && command_line_count(line, FILE_SOURCE) == 1)
		name_by_output(namer, process, line);
	note_output(namer, process, line);
}

static const char *dir_of(const struct unit_namer *namer, uint32_t id)
{
	const struct process *origin =
		run_process(namer->run, namer->relative_to[id]);
	return origin ? origin->cwd : namer->base;
}

/* Finds the units whose name is used in more than one directory. */
static struct map find_ambiguous(const struct unit_namer *namer)
{
	struct map firsts = { 0 }, ambiguous = { 0 };

	FOR_EACH (process, &namer->run->processes) {
		uint32_t id = process_id(namer->run, process);
		uintptr_t unit = (uintptr_t)process->unit;

		if (!unit)
			continue;

		uint32_t first = map_get_or_put(&firsts, unit, id);
		if (dir_of(namer, first) != dir_of(namer, id))
			map_put(&ambiguous, unit, id);
	}
	map_release(&firsts);
	return ambiguous;
}

static void qualify_ambiguous(struct unit_namer *namer)
{
	struct map ambiguous = find_ambiguous(namer);

	FOR_EACH (process, &namer->run->processes) {
		uint32_t id = process_id(namer->run, process);

		if (namer->relative_to[id] == NONE ||
		    map_get(&ambiguous, (uintptr_t)process->unit) == NONE)
			continue;

		const char *path = path_resolve(
			&namer->scratch, dir_of(namer, id), process->unit);
		process->unit =
			pool_intern(&namer->run->strings,
		                    path_below(path, namer->base) ?: path);
	}
	map_release(&ambiguous);
}

/*
 * "syn 1.0.109" for a directory of Cargo's registry, syn-1.0.109. Otherwise
 * "util (v2)", with two components if the last only repeats the name.
 */
static const char *qualified_package(struct run *run, const char *unit,
                                     const char *dir)
{
	const char *last = path_name(dir);
	size_t name = strcspn(unit, " ");

	for (const char *dash = last; (dash = strchr(dash, '-')); dash++) {
		size_t digits = strspn(dash + 1, "0123456789");

		if (digits > 0 && dash[1 + digits] == '.')
			return pool_format(&run->strings, "%.*s %s%s",
			                   (int)name, unit, dash + 1,
			                   unit + name);
	}
	if (strlen(last) == name && last > dir + 1) {
		const char *slash = memrchr(dir, '/', (size_t)(last - 1 - dir));

		last = slash ? slash + 1 : dir;
	}
	return pool_format(&run->strings, "%.*s (%s)%s", (int)name, unit, last,
	                   unit + name);
}

static void qualify_packages(struct unit_namer *namer)
{
	struct run *run = namer->run;
	struct map firsts = { 0 }, ambiguous = { 0 };

	FOR_EACH (process, &run->processes) {
		uint32_t id = process_id(run, process);
		uintptr_t unit = (uintptr_t)process->unit;

		if (namer->packages[id] && process->role == ROLE_COMPILE &&
		    namer->packages[map_get_or_put(&firsts, unit, id)] !=
		            namer->packages[id])
			map_put(&ambiguous, unit, id);
	}
	FOR_EACH (process, &run->processes) {
		const char *dir = namer->packages[process_id(run, process)];

		if (dir &&
		    map_get(&ambiguous, (uintptr_t)process->unit) != NONE)
			process->unit =
				qualified_package(run, process->unit, dir);
	}
	map_release(&firsts);
	map_release(&ambiguous);
}

void unit_namer_finish(struct unit_namer *namer)
{
	map_release(&namer->writers);
	if (namer->has_other_dirs)
		qualify_ambiguous(namer);
	if (namer->packages)
		qualify_packages(namer);
	map_release(&namer->helpers);
	command_line_release(&namer->parent_line);
	free(namer->packages);
	buffer_release(&namer->scratch);
	free(namer->relative_to);
}
