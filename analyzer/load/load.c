#include "load/load.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "import/import.h"
#include "load/attachments.h"
#include "load/files.h"
#include "load/merger.h"
#include "load/progress.h"
#include "model/nesting.h"
#include "trace/trace.h"

#include <ctype.h>
#include <stdio.h>

/* What one file held. */
struct content {
	enum import_result result;
	struct error err;
	VECTOR(struct run *) runs; /* of a trace; in the end, only one */
	size_t run_count;
	struct profiles profiles;
};

struct loading {
	const struct role_rules *rules;
	struct files files;
	struct merger merger;
	struct progress progress;
	size_t most_runs;
	struct map
		fruitful; /* the directories that held something, by address */
	struct error *err;
};

static void finish_trace(struct run *run, const struct role_rules *rules)
{
	classify_run(run, rules);
	attachments_import(run);
	phases_nest(run);
	run_unify_threads(run);
}

/* A trace's runs go to `traces` unfinished, and anything else to `profiles`. */
static enum import_result read_input(struct input *in, struct run_sink traces,
                                     struct profiles *profiles,
                                     struct error *err)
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
		return trace_load(in, traces, err) < 0 ? IMPORT_FAILED
		                                       : IMPORT_DONE;

	enum import_result result = import_profiles(in, profiles, err);
	FOR_EACH (profile, &profiles->list)
		phases_nest(profile->run);
	return result;
}

static enum import_result read_path(const char *path, struct run_sink traces,
                                    struct profiles *profiles,
                                    struct error *err)
{
	struct input *in = input_open(path, err);

	if (!in)
		return IMPORT_FAILED;

	enum import_result result = read_input(in, traces, profiles, err);
	input_close(in);
	return result;
}

static void keep_run(struct run *run, void *context)
{
	struct content *content = context;

	VECTOR_PUSH(&content->runs, run);
}

/* A run that was interrupted says little, and so sorts last. */
static int compare_walls(const void *left, const void *right)
{
	const struct run *a = *(struct run *const *)left;
	const struct run *b = *(struct run *const *)right;

	if (a->unfinished != b->unfinished)
		return COMPARE(a->unfinished, b->unfinished);
	return COMPARE(a->wall_ns, b->wall_ns);
}

static void keep_median_run(struct content *content)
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
	const struct loading *loading = context;
	struct content *content = ALLOCATE(struct content, 1);

	content->result = read_path(loading->files.list.items[job].path,
	                            (struct run_sink){ keep_run, content },
	                            &content->profiles, &content->err);
	content->run_count = MAX(content->runs.count, 1);
	if (content->result == IMPORT_DONE && content->runs.count > 0) {
		keep_median_run(content);
		finish_trace(content->runs.items[0], loading->rules);
	}
	return content;
}

static void discard_content(void *result)
{
	struct content *content = result;

	FOR_EACH (run, &content->runs)
		run_free(*run);
	VECTOR_RELEASE(&content->runs);
	profiles_release(&content->profiles);
	free(content);
}

/* On stderr it is seen whatever the output's format. It names a file. */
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

static void merge_profiles(struct loading *loading, struct profiles *profiles,
                           const struct file *file)
{
	FOR_EACH (profile, &profiles->list) {
		if (profile->warning) {
			progress_clear(&loading->progress);
			warn(profile->warning);
		}
		if (!profile->producer.unit && profile->producer.named_by_file)
			profile->producer.unit =
				file_title(file, &profile->run->strings);
		merger_add_profile(&loading->merger, profile, file->written_ns);
		profile->run = NULL;
	}
}

static bool merge_file(size_t job, void *result, void *context)
{
	struct loading *loading = context;
	const struct file *file = &loading->files.list.items[job];
	struct content *content = result;
	bool sound = content->result == IMPORT_DONE ||
	             (content->result == IMPORT_FOREIGN && file->dir);

	if (content->result == IMPORT_DONE) {
		FOR_EACH (run, &content->runs)
			merger_add_trace(&loading->merger, *run);
		content->runs.count = 0;
		merge_profiles(loading, &content->profiles, file);
		loading->most_runs =
			MAX(loading->most_runs, content->run_count);
		map_put(&loading->fruitful, (uintptr_t)file->dir, true);
	}
	if (!sound)
		*loading->err = content->err;
	discard_content(content);
	progress_update(&loading->progress, job + 1);
	return sound;
}

static int merge_files(struct loading *loading,
                       const struct load_request *request)
{
	for (size_t i = 0; i < request->count; i++) {
		if (files_add(&loading->files, request->paths[i],
		              loading->err) < 0)
			return -1;
	}

	struct parallel_jobs jobs = { loading->files.list.count, loading,
		                      read_file, merge_file, discard_content };
	loading->progress = progress_start(jobs.count);
	bool done = parallel_run(&jobs);
	progress_clear(&loading->progress);
	if (!done)
		return -1;

	for (size_t i = 0; i < request->count; i++) {
		const char *path = request->paths[i];
		if (is_dir(path) &&
		    map_get(&loading->fruitful, (uintptr_t)path) == NONE)
			return fail(loading->err,
			            "%s: no trace or profile in this directory",
			            path);
	}
	return 0;
}

struct run *load_merged(const struct load_request *request, size_t *runs,
                        struct error *err)
{
	struct loading loading = { .rules = request->rules, .err = err };
	struct run *run = NULL;

	if (request->count == 0)
		fail(err, "no file to read");
	else if (merge_files(&loading, request) == 0)
		run = merger_finish(&loading.merger);
	if (run && is_dir(request->paths[0]))
		run->source = pool_intern(&run->strings, request->paths[0]);
	if (runs)
		*runs = loading.most_runs;
	merger_release(&loading.merger);
	files_release(&loading.files);
	map_release(&loading.fruitful);
	return run;
}

struct relay {
	const struct role_rules *rules;
	struct run_sink sink;
};

static void relay_run(struct run *run, void *context)
{
	const struct relay *relay = context;

	finish_trace(run, relay->rules);
	relay->sink.take(run, relay->sink.context);
}

static int load_file(const char *path, struct relay *relay, struct error *err)
{
	struct profiles profiles = { 0 };
	struct loading loading = { 0 };
	struct file file = file_named(path);

	if (read_path(path, (struct run_sink){ relay_run, relay }, &profiles,
	              err) != IMPORT_DONE)
		return -1;
	merge_profiles(&loading, &profiles, &file);
	profiles_release(&profiles);

	struct run *run = merger_finish(&loading.merger);
	if (run)
		relay->sink.take(run, relay->sink.context);
	return 0;
}

static int load_dir(const char *path, const struct relay *relay,
                    struct error *err)
{
	struct load_request request = { &path, 1, relay->rules };
	struct run *run = load_merged(&request, NULL, err);

	if (!run)
		return -1;
	relay->sink.take(run, relay->sink.context);
	return 0;
}

int load_each(const struct load_request *request, struct run_sink sink,
              struct error *err)
{
	struct relay relay = { request->rules, sink };

	for (size_t i = 0; i < request->count; i++) {
		const char *path = request->paths[i];
		int status = is_dir(path) ? load_dir(path, &relay, err)
		                          : load_file(path, &relay, err);
		if (status < 0)
			return -1;
	}
	return 0;
}
