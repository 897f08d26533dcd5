#include "cli/watch/tail.h"

#include "base/memory.h"
#include "format/launch_records.h"
#include "launch/trace_file/run_records.h"
#include "model/classify/classify.h"
#include "trace/reader.h"
#include "trace/trace.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
	LARGEST_RECORD = sizeof(struct pt_header) + PT_MAX_BODY_SIZE,
	BLOCK_SIZE = 2 * LARGEST_RECORD,
};

static void take_run(struct run *run, void *context)
{
	struct run **last = context;

	run_free(*last);
	*last = run;
}

struct run *run_of_records(const struct buffer *records)
{
	struct input *in = input_open_memory(
		"trace", (struct bytes){ records->data, records->size });
	struct run *run = NULL;
	struct error ignored;

	trace_load(in, true, (struct run_sink){ take_run, &run }, &ignored);
	input_close(in);
	if (run)
		classify_run(run, NULL);
	return run;
}

static void begin_run(struct trace_tail *tail, const struct pt_run_begin *begin)
{
	buffer_release(&tail->earlier_records);
	tail->earlier_records = tail->records;
	tail->records = (struct buffer){ 0 };
	map_release(&tail->memory_kib);
	run_free(tail->heading);
	tail->heading = NULL;
	tail->runs++;
	tail->ended = false;
	tail->shares_our_pids = begin->pid_namespace == own_pid_namespace();
}

/* Returns true if a process has gone: an untraced one has no other ending. */
static bool take_samples(struct trace_tail *tail, struct record record)
{
	bool any_gone = false;

	for (size_t at = sizeof(struct pt_samples);
	     at + sizeof(struct pt_sample) <= record.size;
	     at += sizeof(struct pt_sample)) {
		const struct pt_sample *sample =
			(const void *)(record.body + at);
		bool gone = sample->flags & PT_GONE;

		if (gone || sample->anonymous_kib != PT_UNKNOWN)
			map_put(&tail->memory_kib, sample->pid,
			        gone ? NONE : sample->anonymous_kib);
		any_gone |= gone;
	}
	return any_gone;
}

/* Returns true if the record is needed to tell the run's steps. */
static bool take_record(struct trace_tail *tail, struct record record)
{
	switch (record.kind) {
	case PT_RUN_BEGIN:
		if (record.size >= sizeof(struct pt_run_begin))
			begin_run(tail, (const void *)record.body);
		return true;
	case PT_RUN_END:
		tail->ended = true;
		return true;
	case PT_SAMPLES:
		return take_samples(tail, record);
	case PT_SAMPLED_PROCESS:
	case PT_MACHINE:
	case PT_TARGET:
	case PT_JOB:
		return true;
	default:
		return record.kind <= PT_REAP;
	}
}

/* Sets `used` to the end of the last intact record: more may be on its way. */
static int read_block(struct trace_tail *tail, struct bytes block, size_t *used,
                      struct error *err)
{
	struct record_reader reader = { .in = input_open_memory(tail->path,
		                                                block) };
	struct record record;
	int status;

	while ((status = record_reader_next(&reader, &record, err)) > 0) {
		/* The launcher's MACHINE comes before its command's SPAWN. */
		if (tail->runs && !tail->heading && record.kind != PT_MACHINE)
			tail->heading = run_of_records(&tail->records);
		if (take_record(tail, record))
			buffer_add(&tail->records,
			           record.body - sizeof(struct pt_header),
			           sizeof(struct pt_header) + record.size);
		*used = input_offset(reader.in) + reader.passed;
	}
	input_close(reader.in);
	return status;
}

int tail_read(struct trace_tail *tail, struct error *err)
{
	struct stat file;
	int status = 0;

	if (fstat(tail->fd, &file) < 0)
		return fail_errno(err, "%s", tail->path);
	tail->lost |= file.st_nlink == 0 || file.st_size < tail->offset;
	if (file.st_size < tail->offset)
		tail->offset = 0;

	size_t room = (size_t)MIN(file.st_size - tail->offset, BLOCK_SIZE);
	char *block = ALLOCATE(char, room);
	for (ssize_t size = BLOCK_SIZE; size == BLOCK_SIZE && status == 0;) {
		size = pread(tail->fd, block, room, tail->offset);

		/* What starts earlier in a full block and is not whole is
		 * damage. */
		size_t used = 0,
		       settled = size == BLOCK_SIZE ? LARGEST_RECORD : 0;
		status = size < 0 ? fail_errno(err, "%s", tail->path)
		                  : read_block(tail,
		                               (struct bytes){ block, size },
		                               &used, err);
		tail->offset += (off_t)MAX(used, settled);
	}
	free(block);
	if (tail->runs && !tail->heading)
		tail->heading = run_of_records(&tail->records);
	return status;
}

void tail_close(struct trace_tail *tail)
{
	close(tail->fd);
	run_free(tail->heading);
	buffer_release(&tail->records);
	buffer_release(&tail->earlier_records);
	map_release(&tail->memory_kib);
}
