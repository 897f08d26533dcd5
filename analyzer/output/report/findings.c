/* Findings as sentences. Each fits two lines of 80 columns. */

#include "model/classify/process_name.h"
#include "output/report/explanation.h"
#include "output/text/escape.h"
#include "output/text/numbers.h"

enum {
	NAME_COLUMNS = 40,
};

/* Returned by value, so that it can be a printf argument. */
struct short_name {
	char text[8 * NAME_COLUMNS];
};

static struct short_name shortened(const char *name)
{
	struct buffer escaped = { 0 }, fitted = { 0 };
	struct short_name result;

	add_escaped(&escaped, name ? name : "its output");
	add_shortened(&fitted, buffer_text(&escaped), NAME_COLUMNS);
	snprintf(result.text, sizeof result.text, "%s", buffer_text(&fitted));
	buffer_release(&escaped);
	buffer_release(&fitted);
	return result;
}

static struct short_name command_name(const struct process *process)
{
	struct buffer text = { 0 };

	add_process_command(&text, process);
	struct short_name name = shortened(buffer_text(&text));
	buffer_release(&text);
	return name;
}

static void add_stake(struct buffer *sentence, const struct run *run,
                      const struct finding *finding)
{
	buffer_add_text(sentence, human_time(finding->stake_ns).text);
	if (run->wall_ns > 0)
		buffer_format(sentence, " (%s of the build)",
		              human_share(MIN(finding->stake_ns, run->wall_ns),
		                          run->wall_ns)
		                      .text);
}

static void add_lone_links(struct buffer *sentence,
                           const struct finding *finding)
{
	if (finding->time_ns >= finding->stake_ns - finding->stake_ns / 50)
		buffer_format(sentence, "The link of %s ran alone for ",
		              shortened(finding->name).text);
	else
		buffer_format(sentence,
		              "%s links, led by %s with %s, ran alone for ",
		              human_count(finding->count).text,
		              shortened(finding->name).text,
		              human_time(finding->time_ns).text);
}

static void add_idle_cores(struct buffer *sentence, const struct run *run,
                           const struct finding *finding)
{
	bool few_jobs = finding->kind == FINDING_FEW_JOBS;
	struct formatted steps = human_count(finding->count);

	if (few_jobs && finding->whole > 1)
		buffer_format(sentence,
		              "The build ran its %s steps %s at a time",
		              steps.text, human_count(finding->whole).text);
	else
		buffer_format(sentence, "The build was serial: %s steps %s",
		              steps.text,
		              few_jobs ? "ran one at a time"
		                       : "waited for each other");
	buffer_format(
		sentence,
		" and kept %.1f of %d cores busy, so %s could save up to ",
		(double)finding->time_ns / (double)MAX(run->wall_ns, 1),
		run->cores, few_jobs ? "a higher -j" : "untying them");
}

/* Each of these sentences goes on with the time at stake. */
static void add_evidence(struct buffer *sentence, const struct run *run,
                         const struct finding *finding)
{
	const struct process *process = run_process(run, finding->process);
	struct formatted count = human_count(finding->count);

	switch (finding->kind) {
	case FINDING_LINK_ALONE:
		add_lone_links(sentence, finding);
		break;
	case FINDING_DOMINANT_UNIT:
		buffer_format(sentence,
		              "%s dominates the critical path, with %s of %s, "
		              "and ran alone for ",
		              shortened(finding->name).text,
		              human_time(finding->time_ns).text,
		              human_time(finding->whole).text);
		break;
	case FINDING_FEW_JOBS:
	case FINDING_SERIAL:
		add_idle_cores(sentence, run, finding);
		break;
	case FINDING_PROBES:
		buffer_format(sentence,
		              "Configure checks and other probes ran %s "
		              "programs and took ",
		              count.text);
		break;
	case FINDING_REPEATED:
		buffer_format(sentence,
		              "The same command, `%s`, ran %s times, and the "
		              "repeats took ",
		              command_name(process).text, count.text);
		break;
	case FINDING_CACHE_MISSES:
		buffer_format(sentence,
		              "%s missed the cache %s times out of %s, and the "
		              "misses took ",
		              shortened(finding->name).text, count.text,
		              human_count(finding->whole).text);
		break;
	case FINDING_WAITER_MEMORY:
		buffer_format(sentence,
		              "%.24s held %s of memory while it waited on the "
		              "link of %s for ",
		              shortened(process->tool).text,
		              human_size(finding->whole).text,
		              shortened(finding->name).text);
		break;
	}
}

void finding_sentence(struct buffer *sentence, const struct run *run,
                      const struct finding *finding)
{
	add_evidence(sentence, run, finding);
	add_stake(sentence, run, finding);
	buffer_add_char(sentence, '.');
}

int print_findings(const struct screen *screen, const struct run *run,
                   const struct explanation *explanation)
{
	const struct findings *findings = &explanation->findings;
	struct buffer sentence = { 0 };
	int lines = 0;

	for (size_t i = 0; i < findings->count; i++) {
		buffer_truncate(&sentence, 0);
		finding_sentence(&sentence, run, &findings->items[i]);
		lines += screen_paragraph(screen, STYLE_STRONG, "%s",
		                          buffer_text(&sentence));
	}
	buffer_release(&sentence);
	return lines;
}
