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

static void name_by_command(struct unit_namer *namer, struct process *process,
                            const struct command_line *line)
{
	size_t sources = command_line_count(line, FILE_SOURCE);
	bool is_driver =
		process->role == ROLE_DRIVER || process->role == ROLE_CACHE;
	bool is_linker =
		process->role == ROLE_LINK || process->role == ROLE_ARCHIVE;

	if (line->name)
		process->unit = pool_intern(&namer->run->strings, line->name);
	else if (!is_linker && (sources == 1 || (sources > 1 && !is_driver)))
		name_by_sources(namer, process,
		                command_line_first(line, FILE_SOURCE), sources);
	else if (is_linker || process->role == ROLE_COMPILE ||
	         (is_driver && line->stage == STAGE_LINK))
		name_by_output(namer, process, line);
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

void unit_namer_finish(struct unit_namer *namer)
{
	map_release(&namer->writers);
	if (namer->has_other_dirs)
		qualify_ambiguous(namer);
	buffer_release(&namer->scratch);
	free(namer->relative_to);
}
