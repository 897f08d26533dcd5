#include "output/export/export.h"

#include "analysis/totals/times.h"
#include "base/hash.h"
#include "base/memory.h"
#include "io/json_writer.h"
#include "output/export/json_steps.h"
#include "output/export/thread_labels.h"

static void write_process(struct json_writer *json, const struct run *run,
                          const struct process *process, uint32_t parent,
                          int64_t self_ns)
{
	json_begin_object(json, NULL);
	json_id(json, "id", process_id(run, process));
	json_id(json, "parent", parent);
	json_integer(json, "pid", process->pid ? process->pid : UNKNOWN);
	json_string(json, "host", host_of(run, process_id(run, process)));
	json_string(json, "exe", process->exe);
	json_string(json, "tool", process->tool);
	json_string(json, "role", role_name(process->role));
	json_string(json, "unit", process->unit);
	json_strings(json, "argv", process->argv);
	json_string(json, "cwd", process->cwd);
	json_integer(json, "start_ns", process->start_ns);
	json_integer(json, "wall_ns", process_wall_ns(process));
	json_integer(json, "self_ns", self_ns);
	json_integer(json, "cpu_ns", process->cpu_ns);
	json_integer(json, "cpu_wait_ns", process->cpu_wait_ns);
	json_integer(json, "stopped_ns",
	             process_stopped_ns(process) ?: UNKNOWN);
	json_integer(json, "max_rss_bytes", process->max_rss_bytes);
	json_boolean(json, "max_rss_is_bound", process->rss_is_bound);
	json_integer(json, "parent_rss_bytes", process->parent_rss_bytes);
	json_integer(json, "parent_rss_end_bytes",
	             process->parent_rss_end_bytes);
	json_integer(json, "exit_code",
	             process->exit_code >= 0 ? process->exit_code : UNKNOWN);
	json_integer(json, "signal",
	             process->signal ? process->signal : UNKNOWN);
	json_boolean(json, "forked", process->forked);
	json_boolean(json, "opaque", process->opaque);
	json_boolean(json, "unfinished", process->unfinished);
	json_strings(json, "spawn_stack",
	             process->extra ? process->extra->spawn_stack : NULL);
	json_end_object(json);
}

static void write_phase(struct json_writer *json, const struct phase *phase,
                        const char *thread)
{
	const struct phase_detail *detail = phase->detail;

	json_begin_object(json, NULL);
	json_id(json, "process", phase->process);
	json_string(json, "thread", thread);
	json_string(json, "name", phase->name);
	json_strings(json, "args", phase->args);
	json_integer(json, "count", phase->count);
	json_integer(json, "start_ns", phase->start_ns);
	json_integer(json, "wall_ns", phase->wall_ns);
	json_integer(json, "self_ns", phase->self_ns);
	json_integer(json, "gc_ns", phase->gc_ns);
	json_integer(json, "cpu_ns", detail->cpu_ns);
	json_integer(json, "user_ns", detail->user_ns);
	json_integer(json, "idle_ns", detail->idle_ns);
	json_integer(json, "allocated_bytes", detail->allocated_bytes);
	json_integer(json, "heap_bytes", detail->heap_bytes);
	json_integer(json, "retained_bytes", detail->retained_bytes);
	json_integer(json, "rss_start_bytes", detail->rss_start_bytes);
	json_integer(json, "rss_end_bytes", detail->rss_end_bytes);
	json_end_object(json);
}

static void write_pause(struct json_writer *json, const struct gc_pause *pause)
{
	json_begin_object(json, NULL);
	json_id(json, "process", pause->process);
	json_integer(json, "start_ns", pause->start_ns);
	json_integer(json, "wall_ns", pause->wall_ns);
	json_string(json, "name", pause->name);
	json_string(json, "cause", pause->cause);
	json_end_object(json);
}

/* Each process, path and access once. */
static void write_files(struct json_writer *json, const struct export_job *job)
{
	struct map listed = { 0 };

	json_begin_array(json, "files");
	FOR_EACH (use, &job->run->file_accesses) {
		uint32_t index =
			(uint32_t)(use - job->run->file_accesses.items);
		uint64_t key = hash_combine(
			hash_combine(0,
		                     (uint64_t)use->process << 1 | use->event),
			(uintptr_t)use->path);

		if ((use->event != ACCESS_READ && use->event != ACCESS_WRITE) ||
		    !export_lists(job, process_wall_ns(run_process(
					       job->run, use->process))) ||
		    map_get_or_put(&listed, key, index) != index)
			continue;
		json_begin_object(json, NULL);
		json_id(json, "process", use->process);
		json_string(json, "path", use->path);
		json_string(json, "access",
		            use->event == ACCESS_READ ? "read" : "write");
		json_end_object(json);
	}
	json_end_array(json);
	map_release(&listed);
}

static void write_json(const struct export_job *job)
{
	const struct run *run = job->run;
	struct json_writer json = { .out = job->out };
	struct thread_labels threads = thread_labels_of(run);
	struct times times = times_measure(run);
	uint32_t *parents = export_parents(job);

	json_begin_object(&json, NULL);
	json_integer(&json, "schema", 1);

	json_begin_array(&json, "processes");
	FOR_EACH (process, &run->processes) {
		uint32_t id = process_id(run, process);

		if (export_lists(job, process_wall_ns(process)))
			write_process(&json, run, process, parents[id],
			              times.of[id].self_ns);
	}
	json_end_array(&json);

	json_begin_array(&json, "phases");
	FOR_EACH (phase, &run->phases) {
		if (export_lists(job, phase->wall_ns))
			write_phase(&json, phase,
			            thread_label(&threads, phase->thread));
	}
	json_end_array(&json);

	write_files(&json, job);

	json_begin_array(&json, "gc");
	FOR_EACH (pause, &run->gc_pauses) {
		if (export_lists(job, pause->wall_ns))
			write_pause(&json, pause);
	}
	json_end_array(&json);

	write_json_steps(&json, job);
	json_end_object(&json);
	free(parents);
	times_release(&times);
	thread_labels_release(&threads);
}

const struct export_format export_json = {
	.summary = "processes, steps, phases and GC pauses",
	.extensions = { ".json" },
	.write = write_json,
	.needs_analysis = true,
};
