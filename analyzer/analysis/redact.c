#include "analysis/redact.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>

/* Directories that hold a home directory for each user. */
static const char *const home_parents[] = { "/home/", "/Users/" };

/* A program's path is kept only here. Elsewhere it may name a user. */
static const char *const system_dirs[] = {
	"/usr/", "/bin/", "/sbin/", "/lib/", "/lib64/", "/nix/store/",
};

static bool ends_name(char next)
{
	return !isalnum((unsigned char)next) && next != '_' && next != '-';
}

/* The length of the home directory that `text` starts with, or 0. */
static size_t home_length(const char *text, const char *home)
{
	size_t length = home ? strlen(home) : 0;

	while (length > 0 && home[length - 1] == '/')
		length--;
	if (length > 0 && !strncmp(text, home, length) &&
	    ends_name(text[length]))
		return length;

	for (size_t i = 0; i < COUNT_OF(home_parents); i++) {
		const char *user = text_after(text, home_parents[i]);
		if (user)
			return (size_t)(user - text) + strcspn(user, "/");
	}

	const char *rest = text_after(text, "/root");
	return rest && ends_name(*rest) ? (size_t)(rest - text) : 0;
}

/* Like every function below that returns text, it interns it in the copy. */
static const char *keep(const struct redaction *redaction, const char *text)
{
	return pool_intern(&redaction->copy->strings, text);
}

static const char *without_homes(struct redaction *redaction, const char *text)
{
	if (!text || !strchr(text, '/'))
		return keep(redaction, text);

	buffer_truncate(&redaction->text, 0);
	while (*text) {
		size_t length = home_length(text, redaction->home);
		buffer_add(&redaction->text, length ? "~" : text, 1);
		text += MAX(length, 1);
	}
	return keep(redaction, redaction->text.data);
}

static bool in_system_dir(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(system_dirs); i++) {
		if (text_starts(path, system_dirs[i]))
			return true;
	}
	return false;
}

static const char *safe_program(struct redaction *redaction, const char *path)
{
	path = without_homes(redaction, path);
	if (!path || in_system_dir(path))
		return path;
	return keep(redaction, path_name(path));
}

/* Outside the build's directory and the homes, only the file name is kept. */
static const char *safe_unit(struct redaction *redaction, const char *unit)
{
	const char *cwd = redaction->cwd, *home = redaction->home;

	if (!unit || !strchr(unit, '/'))
		return keep(redaction, unit);

	const char *whole = path_resolve(&redaction->path, cwd, unit);
	bool in_home = home_length(whole, home) > 0;
	bool within = unit[0] != '/' && !text_starts(unit, "../");

	if (within && (!in_home || !cwd || home_length(cwd, home) > 0))
		return without_homes(redaction, unit);
	return in_home ? without_homes(redaction, whole)
	               : keep(redaction, path_name(unit));
}

static const char *safe_header(struct redaction *redaction, const char *path)
{
	const char *below = path_below(path, redaction->cwd);

	if (!below && in_system_dir(path))
		return without_homes(redaction, path);
	return safe_unit(redaction, below ?: path);
}

static const char *const *safe_stack(struct redaction *redaction,
                                     const char *const *stack)
{
	VECTOR(const char *) names = { 0 };

	for (; *stack; stack++)
		VECTOR_PUSH(&names, without_homes(redaction, *stack));
	stack = run_strings(redaction->copy, names.items, names.count);
	VECTOR_RELEASE(&names);
	return stack;
}

/* The unit of any other program may be just one of its arguments. */
static bool unit_is_a_file(const struct process *process)
{
	return process->unit && process->role != ROLE_BUILD &&
	       process->role != ROLE_SHELL && process->role != ROLE_PROBE &&
	       process->role != ROLE_OTHER;
}

/* Lists a field as safe to copy as it is. */
#define SAFE(field) .field = from->field

static void copy_process(struct redaction *redaction,
                         const struct process *from)
{
	struct run *copy = redaction->copy;
	uint32_t id = (uint32_t)copy->processes.count;
	const char *tool = without_homes(redaction, from->tool);
	const char *const *argv = run_strings(copy, &tool, 1);
	struct process process = {
		/* clang-format off */
		SAFE(parent), SAFE(first_child), SAFE(next_sibling),
		SAFE(successor), SAFE(start_ns), SAFE(end_ns), SAFE(cpu_ns),
		SAFE(user_ns), SAFE(max_rss_bytes), SAFE(anonymous_bytes),
		SAFE(file_bytes), SAFE(parent_rss_bytes),
		SAFE(parent_anonymous_bytes), SAFE(parent_rss_end_bytes),
		SAFE(pid), SAFE(exit_code), SAFE(signal), SAFE(role),
		SAFE(opaque_cause), SAFE(forked), SAFE(in_place), SAFE(opaque),
		SAFE(unfinished), SAFE(orphan), SAFE(rss_is_bound),
		SAFE(approximate), SAFE(truncated), SAFE(cpu_wait_ns),
		/* clang-format on */
		.host = keep(redaction, from->host),
		.exe = safe_program(redaction, from->exe),
		.tool = tool,
		.argv = argv,
		.args = argv,
	};

	if (unit_is_a_file(from)) {
		process.unit = safe_unit(redaction, from->unit);
		map_put(&redaction->units, hash_string(0, from->unit), id);
	}
	VECTOR_PUSH(&copy->processes, process);
	if (process_stopped_ns(from) > 0)
		run_process_extra(copy, id)->stopped_ns =
			process_stopped_ns(from);
	if (from->extra && from->extra->spawn_stack)
		run_process_extra(copy, id)->spawn_stack =
			safe_stack(redaction, from->extra->spawn_stack);
}

static struct phase safe_phase(struct redaction *redaction,
                               const struct phase *from)
{
	return (struct phase){
		/* clang-format off */
		SAFE(detail), SAFE(start_ns), SAFE(wall_ns), SAFE(summed_ns),
		SAFE(self_ns), SAFE(gc_ns), SAFE(process), SAFE(thread),
		SAFE(parent), SAFE(count), SAFE(call), SAFE(summed),
		SAFE(thresholded), SAFE(recursive), SAFE(overlaps),
		SAFE(unfinished),
		/* clang-format on */
		.name = without_homes(redaction, from->name),
		.unit = safe_unit(redaction, from->unit),
		.args = no_strings,
	};
}

static struct include safe_include(struct redaction *redaction,
                                   const struct include *from)
{
	return (struct include){ SAFE(self_us),
		                 SAFE(deferred),
		                 SAFE(process),
		                 SAFE(includer),
		                 SAFE(line),
		                 SAFE(skipped),
		                 SAFE(starts_compile),
		                 .unit = safe_unit(redaction, from->unit),
		                 .path = safe_header(redaction, from->path) };
}

static struct thread safe_thread(struct redaction *redaction,
                                 const struct thread *from)
{
	return (struct thread){ SAFE(process), SAFE(tid), SAFE(run_ns),
		                .name = without_homes(redaction, from->name) };
}

static struct gc_pause safe_pause(struct redaction *redaction,
                                  const struct gc_pause *from)
{
	return (struct gc_pause){ SAFE(process), SAFE(start_ns), SAFE(wall_ns),
		                  .name = without_homes(redaction, from->name),
		                  .cause = without_homes(redaction,
		                                         from->cause) };
}

struct redaction redact_run(const struct run *run, const char *home)
{
	const struct run *from = run;
	struct run *copy = run_new(NULL);
	struct redaction redaction = { copy, .home = home, .cwd = run->cwd };

	*copy = (struct run){
		/* clang-format off */
		SAFE(unix_ns), SAFE(monotonic_ns), SAFE(wall_ns), SAFE(cpu_ns),
		SAFE(damaged_bytes), SAFE(cores), SAFE(exit_code), SAFE(signal),
		SAFE(trace_parent),
		SAFE(traced), SAFE(launched), SAFE(unfinished), SAFE(machine),
		SAFE(seeks_phases),
		/* clang-format on */
	};
	const char *program = safe_program(&redaction, run->command[0]);
	copy->command = run_strings(copy, &program, program != NULL);
	copy->host = keep(&redaction, run->host);

	FOR_EACH (process, &run->processes)
		copy_process(&redaction, process);
	FOR_EACH (thread, &run->threads)
		VECTOR_PUSH(&copy->threads, safe_thread(&redaction, thread));
	FOR_EACH (phase, &run->phases)
		VECTOR_PUSH(&copy->phases, safe_phase(&redaction, phase));
	FOR_EACH (include, &run->includes)
		VECTOR_PUSH(&copy->includes, safe_include(&redaction, include));
	FOR_EACH (pause, &run->gc_pauses)
		VECTOR_PUSH(&copy->gc_pauses, safe_pause(&redaction, pause));
	FOR_EACH (sample, &run->samples)
		VECTOR_PUSH(&copy->samples, *sample);
	FOR_EACH (note, &run->notes)
		VECTOR_PUSH(&copy->notes, without_homes(&redaction, *note));
	return redaction;
}

void redaction_release(struct redaction *redaction)
{
	run_free(redaction->copy);
	map_release(&redaction->units);
	buffer_release(&redaction->text);
	buffer_release(&redaction->path);
}

const char *redact_name(const struct redaction *redaction, const char *name,
                        uint32_t process)
{
	const struct process *owner = run_process(redaction->copy, process);

	if (!name)
		return NULL;
	if (owner && text_equal(name, owner->tool))
		return owner->tool;

	uint32_t worker = map_get(&redaction->units, hash_string(0, name));
	if (worker != NONE)
		return run_process(redaction->copy, worker)->unit;
	if (!owner)
		return "a step";
	return owner->unit ?: owner->tool;
}

/* Any other file's name may come from a command's arguments. */
static bool is_source_or_output(const struct run *run,
                                const struct observed *observed,
                                const struct observed_file *file)
{
	FOR_IDS (id, file->reads) {
		if (observed->steps[observed->reads.items[id].step].compiles)
			return true;
	}
	return file->writer != NONE &&
	       unit_is_a_file(run_process(run, file->writing_process));
}

/* Keeps only the names of a rebuild's causes. Every other name is NULL. */
static struct observed safe_causes(struct redaction *redaction,
                                   const struct analysis *analysis)
{
	const struct observed *observed = &analysis->observed;
	size_t count = observed->files.count;
	struct observed safe = {
		.files.items = ALLOCATE(struct observed_file, count),
		.files.count = count,
	};

	FOR_EACH (cause, &analysis->rebuilds.causes) {
		const struct observed_file *file =
			&observed->files.items[cause->file];

		if (is_source_or_output(analysis->run, observed, file))
			safe.files.items[cause->file].path =
				safe_header(redaction, file->path);
	}
	return safe;
}

/* Moves a field to the safe analysis, and leaves nothing to release. */
#define MOVE(field)                                                            \
	(safe.field = analysis->field,                                         \
	 analysis->field = (typeof(safe.field)){ 0 })

void redact_analysis(struct redaction *redaction, struct analysis *analysis)
{
	struct analysis safe = analyze_totals(redaction->copy, analysis->runs);

	analysis_add_code(&safe);
	safe.findings = findings_of(analysis, redaction);
	safe.observed = safe_causes(redaction, analysis);
	MOVE(rebuilds);
	MOVE(delays);
	MOVE(memory);
	MOVE(kills);
	MOVE(slowest);
	MOVE(graph);
	MOVE(links);
	FOR_EACH (link, &safe.links.list)
		link->output = NULL;
	MOVE(path);
	FOR_EACH (step, &safe.path.steps)
		step->unit = redact_name(redaction, step->unit, step->process);
	MOVE(step_names);
	for (size_t id = 0; id < safe.graph.nodes.count; id++)
		safe.step_names[id] =
			redact_name(redaction, safe.step_names[id],
		                    safe.graph.nodes.items[id].process);
	analysis_release(analysis);
	*analysis = safe;
}
