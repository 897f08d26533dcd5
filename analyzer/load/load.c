#include "load/load.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "import/import.h"
#include "load/attachments.h"
#include "load/files.h"
#include "load/merger.h"
#include "load/progress.h"
#include "load/source_phases.h"
#include "load/tree/build_tree.h"
#include "model/nesting.h"
#include "trace/phases/symbols.h"
#include "trace/trace.h"

#include <ctype.h>
#include <stdio.h>

/* What one file held. */
struct file_content {
	enum import_result result;
	struct error err;
	VECTOR(struct run *) runs; /* a trace's runs, then only the median */
	size_t run_count;
	struct profiles profiles;
};

struct loader {
	const struct load_request *request;
	struct files files;
	struct merger merger;
	struct progress_line progress;
	size_t most_runs;
	struct map seen;      /* for is_new() */
	struct map used_dirs; /* that held an input, by path address */
	struct error *err;
};

/* Remembers a file's or a run's identity. 0 stands for none. */
static bool is_new(struct map *seen, uint64_t identity)
{
	bool fresh = !identity || map_get(seen, identity) == NONE;

	map_put(seen, identity, true);
	return fresh;
}

/* The same in every copy of a trace, even a compressed one. */
static uint64_t run_identity(const struct run *run)
{
	uint64_t identity = hash_string(run->processes.count, run->host);

	if (!known(run->unix_ns))
		return 0;
	identity = hash_combine(identity, (uint64_t)run->unix_ns);
	identity = hash_combine(identity, (uint64_t)run->monotonic_ns);
	return hash_combine(identity, (uint64_t)run->wall_ns);
}

static void finish_trace(struct run *run, const struct load_request *request)
{
	classify_run(run, request->rules);
	if (request->tree_reader.take)
		request->tree_reader.take(run, request->tree_reader.context);
	complete_dependencies(run);
	phases_demangle(run);
	attachments_import(run, request->totals_suffice);
	phases_nest(run);
	run_unify_threads(run);
}

/* A trace's runs go to `traces` unfinished, and anything else to `profiles`. */
static enum import_result
read_input(struct input *in, const struct load_request *request,
           struct run_sink traces, struct profiles *profiles, struct error *err)
{
	struct bytes head;

	if (input_peek(in, TRACE_HEAD_SIZE, &head, err) < 0)
		return IMPORT_FAILED;
	if (head.size == 0) {
		fail(err, "%s: %s", input_name(in),
		     input_cut_short(in) ? "cut short before any content"
		                         : "the file is empty");
		return IMPORT_FOREIGN;
	}
	if (trace_recognizes(head))
		return trace_load(in, request->totals_suffice, traces, err) < 0
		               ? IMPORT_FAILED
		               : IMPORT_DONE;

	enum import_result result = import_profiles(in, profiles, err);
	FOR_EACH (profile, &profiles->list) {
		phases_demangle(profile->run);
		includes_from_phases(profile->run);
		phases_nest(profile->run);
	}
	return result;
}

static enum import_result
read_path(const char *path, const struct load_request *request,
          struct run_sink traces, struct profiles *profiles, struct error *err)
{
	struct input *in = input_open(path, err);

	if (!in)
		return IMPORT_FAILED;

	enum import_result result =
		read_input(in, request, traces, profiles, err);
	input_close(in);
	return result;
}

static void keep_run(struct run *run, void *context)
{
	struct file_content *content = context;

	VECTOR_PUSH(&content->runs, run);
}

/* An interrupted run has no meaningful wall time, so it sorts last. */
static int compare_walls(const void *left, const void *right)
{
	const struct run *a = *(struct run *const *)left;
	const struct run *b = *(struct run *const *)right;

	if (a->unfinished != b->unfinished)
		return COMPARE(a->unfinished, b->unfinished);
	return COMPARE(a->wall_ns, b->wall_ns);
}

static void keep_median_run(struct file_content *content)
{
	size_t finished = 0;

	VECTOR_SORT(&content->runs, compare_walls);
	FOR_EACH (run, &content->runs)
		finished += !(*run)->unfinished;

	size_t middle = ((finished ? finished : content->runs.count) - 1) / 2;
	struct run *median = content->runs.items[middle];
	FOR_EACH (run, &content->runs) {
		if (*run != median)
			run_free(*run);
	}
	content->runs.items[0] = median;
	content->runs.count = 1;
}

static void *read_file(size_t job, void *context)
{
	const struct loader *loader = context;
	struct file_content *content = ALLOCATE(struct file_content, 1);

	content->result =
		read_path(loader->files.list.items[job].path, loader->request,
	                  (struct run_sink){ keep_run, content },
	                  &content->profiles, &content->err);
	content->run_count = MAX(content->runs.count, 1);
	if (content->result == IMPORT_DONE && content->runs.count > 0) {
		keep_median_run(content);
		finish_trace(content->runs.items[0], loader->request);
	}
	return content;
}

static void discard_content(void *result)
{
	struct file_content *content = result;

	FOR_EACH (run, &content->runs)
		run_free(*run);
	VECTOR_RELEASE(&content->runs);
	profiles_release(&content->profiles);
	free(content);
}

/* Replaces control characters, since the warning contains a file name. */
static void warn(const char *warning)
{
	char *line = duplicate(warning);

	for (char *at = line; *at; at++) {
		if (iscntrl((unsigned char)*at))
			*at = '?';
	}
	fprintf(stderr, "phasetrace: warning: %s\n", line);
	free(line);
}

static void merge_profiles(struct loader *loader, struct profiles *profiles,
                           const struct file *file)
{
	FOR_EACH (profile, &profiles->list) {
		if (profile->warning) {
			progress_clear(&loader->progress);
			warn(profile->warning);
		}
		if (!profile->producer.unit && profile->producer.named_by_file)
			profile->producer.unit =
				file_title(file, &profile->run->strings);
		FOR_EACH (include, &profile->run->includes)
			include->unit = profile->producer.unit;
		merger_add_profile(&loader->merger, profile, file->written_ns);
		profile->run = NULL;
	}
}

static bool merge_file(size_t job, void *result, void *context)
{
	struct loader *loader = context;
	const struct file *file = &loader->files.list.items[job];
	struct file_content *content = result;
	bool ok = content->result == IMPORT_DONE ||
	          (content->result == IMPORT_FOREIGN && file->dir);

	if (content->result == IMPORT_DONE) {
		if (content->runs.count > 0 &&
		    is_new(&loader->seen,
		           run_identity(content->runs.items[0]))) {
			merger_add_trace(&loader->merger,
			                 content->runs.items[0]);
			content->runs.count = 0;
		}
		if (is_new(&loader->seen, file->identity))
			merge_profiles(loader, &content->profiles, file);
		loader->most_runs = MAX(loader->most_runs, content->run_count);
		map_put(&loader->used_dirs, (uintptr_t)file->dir, true);
	}
	if (!ok)
		*loader->err = content->err;
	discard_content(content);
	progress_update(&loader->progress, job + 1);
	return ok;
}

static int merge_files(struct loader *loader,
                       const struct load_request *request)
{
	for (size_t i = 0; i < request->count; i++) {
		if (files_add(&loader->files, request->paths[i], loader->err) <
		    0)
			return -1;
	}

	struct parallel_jobs jobs = { loader->files.list.count, loader,
		                      read_file, merge_file, discard_content };
	loader->progress = progress_start(jobs.count);
	bool done = parallel_run(&jobs);
	progress_clear(&loader->progress);
	if (!done)
		return -1;

	for (size_t i = 0; i < request->count; i++) {
		const char *path = request->paths[i];
		if (is_dir(path) &&
		    map_get(&loader->used_dirs, (uintptr_t)path) == NONE)
			return fail(loader->err,
			            "%s: no trace or profile in this directory",
			            path);
	}
	return 0;
}

struct run *load_merged(const struct load_request *request, size_t *runs,
                        struct error *err)
{
	struct loader loader = { .request = request, .err = err };
	struct run *run = NULL;

	if (request->count == 0)
		fail(err, "no file to read");
	else if (merge_files(&loader, request) == 0)
		run = merger_finish(&loader.merger);
	if (run)
		includes_resolve(run);
	if (run && is_dir(request->paths[0]))
		run->source = pool_intern(&run->strings, request->paths[0]);
	if (runs)
		*runs = loader.most_runs;
	merger_release(&loader.merger);
	files_release(&loader.files);
	map_release(&loader.used_dirs);
	map_release(&loader.seen);
	return run;
}

struct finishing_sink {
	const struct load_request *request;
	struct run_sink sink;
	struct map seen; /* for is_new() */
};

static void finish_and_forward(struct run *run, void *context)
{
	struct finishing_sink *finisher = context;

	if (!is_new(&finisher->seen, run_identity(run))) {
		run_free(run);
		return;
	}
	finish_trace(run, finisher->request);
	finisher->sink.take(run, finisher->sink.context);
}

static int load_file(const char *path, struct finishing_sink *finisher,
                     struct error *err)
{
	struct profiles profiles = { 0 };
	struct loader loader = { 0 };
	struct file file = file_named(path);

	if (read_path(path, finisher->request,
	              (struct run_sink){ finish_and_forward, finisher },
	              &profiles, err) != IMPORT_DONE)
		return -1;
	merge_profiles(&loader, &profiles, &file);
	profiles_release(&profiles);

	struct run *run = merger_finish(&loader.merger);
	if (run)
		finisher->sink.take(run, finisher->sink.context);
	return 0;
}

static int load_paths(struct finishing_sink *finisher, struct error *err)
{
	const struct load_request *request = finisher->request;

	for (size_t i = 0; i < request->count; i++) {
		const char *path = request->paths[i];

		if (is_dir(path)) {
			struct load_request dir = { .paths = &path,
				                    .count = 1,
				                    .rules = request->rules };
			struct run *run = load_merged(&dir, NULL, err);
			if (!run)
				return -1;
			finisher->sink.take(run, finisher->sink.context);
		} else if (load_file(path, finisher, err) < 0) {
			return -1;
		}
	}
	return 0;
}

int load_each(const struct load_request *request, struct run_sink sink,
              struct error *err)
{
	struct finishing_sink finisher = { .request = request, .sink = sink };
	int status = load_paths(&finisher, err);

	map_release(&finisher.seen);
	return status;
}
