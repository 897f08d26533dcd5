#ifndef PT_TESTS_MADE_UP_TRACE_H
#define PT_TESTS_MADE_UP_TRACE_H

/* The records that the library would write for a process of known values. */

#include "base/buffer.h"
#include "format/process_records.h"

#include <stdio.h>
#include <string.h>

struct made_up_process {
	uint64_t id;
	uint64_t parent; /* 0 for a root */
	uint64_t argument;
	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t cpu_ns;
	uint64_t children_ns;
	uint32_t pid;
	uint32_t peak_rss_kib;
	uint32_t parent_rss_kib;
	uint32_t exit_code;
};

static inline void add_record(struct buffer *trace, unsigned kind,
                              const void *fixed, size_t size,
                              const char *strings, size_t strings_size)
{
	size_t at = trace->size;

	buffer_add(trace, &(struct pt_header){ 0 }, sizeof(struct pt_header));
	buffer_add(trace, fixed, size);
	buffer_add(trace, strings, strings_size);
	pt_seal((struct pt_header *)(trace->data + at), kind,
	        size + strings_size);
}

/* It runs `/bin/tool ARGUMENT`. */
static inline void add_process(struct buffer *trace,
                               const struct made_up_process *process)
{
	char strings[64];
	int size = snprintf(strings, sizeof strings,
	                    "/bin/tool%ctool%c/%ctool%c%llu", 0, 0, 0, 0,
	                    (unsigned long long)process->argument);
	struct pt_start start = { .stamp = { process->id, process->start_ns },
		                  .parent = process->parent,
		                  .spawn_ns = process->start_ns,
		                  .pid = process->pid };
	struct pt_end end = { .stamp = { process->id, process->end_ns },
		              .user_ns = process->cpu_ns,
		              .children_ns = process->children_ns,
		              .peak_rss_kib = process->peak_rss_kib,
		              .exit_code = process->exit_code };
	struct pt_spawn spawn = { .stamp = { process->parent,
		                             process->start_ns },
		                  .child = process->pid,
		                  .rss_kib = process->parent_rss_kib,
		                  .method = PT_BY_SPAWN };
	struct pt_reap reap = { .stamp = { process->parent, process->end_ns },
		                .user_ns =
		                        process->cpu_ns + process->children_ns,
		                .child = process->pid,
		                .status = process->exit_code << 8,
		                .flags = PT_HAS_USAGE };

	if (process->parent)
		add_record(trace, PT_SPAWN, &spawn, sizeof spawn, "", 0);
	add_record(trace, PT_START, &start, sizeof start, strings,
	           (size_t)size + 1);
	add_record(trace, PT_END, &end, sizeof end, "", 0);
	if (process->parent)
		add_record(trace, PT_REAP, &reap, sizeof reap, "", 0);
}

#endif
