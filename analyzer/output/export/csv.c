/* One line for each process and phase, quoted as in RFC 4180. */

#include "output/export/export.h"

#include "analysis/totals/times.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "output/export/thread_labels.h"
#include "output/text/shell_word.h"

#include <inttypes.h>
#include <string.h>

enum csv_column {
	HOST,
	RUN,
	KIND,
	PROCESS,
	PARENT,
	PID,
	TOOL,
	ROLE,
	UNIT,
	THREAD,
	NAME,
	COUNT,
	START,
	WALL,
	SELF,
	CPU,
	GC,
	MAX_RSS,
	PARENT_RSS,
	RSS_START,
	RSS_END,
	ALLOCATED,
	EXIT_CODE,
	SIGNAL,
	CWD,
	ARGS,
	LABEL,
	DATE,
	COLUMNS,
};

/* In the order of `enum csv_column`. */
static const char header[] =
	"host,run,kind,process,parent,pid,tool,role,unit,thread,name,count,"
	"start_ns,wall_ns,self_ns,cpu_ns,gc_ns,max_rss_bytes,parent_rss_bytes,"
	"rss_start_bytes,rss_end_bytes,allocated_bytes,exit_code,signal,"
	"cwd,args,label,date\n";

/* A cell is empty unless it has a text or a known value. */
struct csv_row {
	const char *texts[COLUMNS];
	int64_t values[COLUMNS];
};

struct csv_writer {
	const struct export_job *job;
	struct buffer cell;
	struct buffer args;
	struct formatted date;
};

static void write_text(struct csv_writer *writer, const char *text)
{
	FILE *out = writer->job->out;
	struct buffer *cell = &writer->cell;

	/* An apostrophe stops a spreadsheet from running a formula. */
	buffer_truncate(cell, 0);
	if (strspn(text + strspn(text, " "), "=+-@") > 0)
		buffer_add_char(cell, '\'');
	add_escaped(cell, text);

	/* Some spreadsheets split at semicolons or spaces too. */
	if (!strpbrk(buffer_text(cell), "\",; ")) {
		fputs(buffer_text(cell), out);
		return;
	}
	putc('"', out);
	for (const char *at = cell->data; *at; at++) {
		if (*at == '"')
			putc('"', out);
		putc(*at, out);
	}
	putc('"', out);
}

static void write_row(struct csv_writer *writer, const struct csv_row *row)
{
	FILE *out = writer->job->out;

	if (!export_lists(writer->job, row->values[WALL]))
		return;
	for (size_t i = 0; i < COLUMNS; i++) {
		if (row->texts[i])
			write_text(writer, row->texts[i]);
		else if (known(row->values[i]))
			fprintf(out, "%" PRId64, row->values[i]);
		putc(i + 1 < COLUMNS ? ',' : '\n', out);
	}
}

static const char *join(struct csv_writer *writer, const char *const *words)
{
	buffer_truncate(&writer->args, 0);
	shell_words_add(&writer->args, words);
	return buffer_text(&writer->args);
}

/* Starts a row with the columns that identify its process, if any. */
static struct csv_row row_of(const struct csv_writer *writer, const char *kind,
                             uint32_t id)
{
	const struct run *run = writer->job->run;
	const struct process *process = run_process(run, id);
	struct csv_row row = { .texts = { [KIND] = kind,
		                          [HOST] = host_of(run, id),
		                          [LABEL] = run->label,
		                          [DATE] = writer->date.text } };

	for (size_t i = 0; i < COLUMNS; i++)
		row.values[i] = UNKNOWN;
	row.values[RUN] = (int64_t)writer->job->run_number;
	if (!process)
		return row;

	row.values[PROCESS] = id;
	row.values[PID] = process->pid ? process->pid : UNKNOWN;
	row.texts[TOOL] = process->tool;
	row.texts[ROLE] = role_name(process->role);
	row.texts[UNIT] = process->unit;
	return row;
}

static void write_process(struct csv_writer *writer, uint32_t id,
                          uint32_t parent, int64_t self_ns)
{
	const struct process *process = run_process(writer->job->run, id);
	struct csv_row row = row_of(writer, "process", id);

	row.texts[NAME] = process->tool;
	row.texts[CWD] = process->cwd;
	row.texts[ARGS] = join(writer, process->argv);
	row.values[PARENT] = parent == NONE ? UNKNOWN : (int64_t)parent;
	row.values[COUNT] = !process->forked;
	row.values[START] = process->start_ns;
	row.values[WALL] = process_wall_ns(process);
	row.values[SELF] = self_ns;
	row.values[CPU] = process->cpu_ns;
	row.values[MAX_RSS] = process->max_rss_bytes;
	row.values[PARENT_RSS] = process->parent_rss_bytes;
	row.values[EXIT_CODE] =
		process->exit_code >= 0 ? process->exit_code : UNKNOWN;
	row.values[SIGNAL] = process->signal ? process->signal : UNKNOWN;
	write_row(writer, &row);
}

static void write_phase(struct csv_writer *writer, const struct phase *phase,
                        const char *thread)
{
	struct csv_row row = row_of(writer, "phase", phase->process);

	if (phase->unit)
		row.texts[UNIT] = phase->unit;
	row.texts[THREAD] = thread;
	row.texts[NAME] = phase->name;
	row.texts[ARGS] = join(writer, phase->args);
	row.values[COUNT] = phase->count;
	row.values[START] = phase->start_ns;
	row.values[WALL] = phase->wall_ns;
	row.values[SELF] = phase->self_ns;
	row.values[CPU] = phase->detail->cpu_ns;
	row.values[GC] = phase->gc_ns;
	row.values[RSS_START] = phase->detail->rss_start_bytes;
	row.values[RSS_END] = phase->detail->rss_end_bytes;
	row.values[ALLOCATED] = phase->detail->allocated_bytes;
	write_row(writer, &row);
}

static void write_csv(const struct export_job *job)
{
	const struct run *run = job->run;
	struct csv_writer writer = { .job = job,
		                     .date = iso_date(run->unix_ns) };
	struct times times = times_measure(run);
	struct thread_labels threads = thread_labels_of(run);
	uint32_t *parents = export_parents(job);

	if (job->run_number == 1)
		fputs(header, job->out);
	for (uint32_t id = 0; id < run->processes.count; id++)
		write_process(&writer, id, parents[id], times.of[id].self_ns);
	FOR_EACH (phase, &run->phases)
		write_phase(&writer, phase,
		            thread_label(&threads, phase->thread));

	free(parents);
	thread_labels_release(&threads);
	times_release(&times);
	buffer_release(&writer.cell);
	buffer_release(&writer.args);
}

const struct export_format export_csv = {
	.summary = "a row for each process and phase",
	.extensions = { ".csv" },
	.write = write_csv,
	.every_run = true,
};
