#include "analysis/findings/rule.h"

#include "analysis/redact.h"
#include "base/buffer.h"
#include "base/escape.h"
#include "base/numbers.h"
#include "model/classify/process_name.h"
#include "model/walk.h"

enum {
	NAME_COLUMNS = 40,
	MIN_PARALLEL_STEPS = 3,
};

struct finding new_finding(const struct finder *finder, int64_t stake_ns)
{
	return (struct finding){
		.kind = finder->rule->kind,
		.saving_ns = UNKNOWN,
		.max_saving_ns = UNKNOWN,
		.stake_ns = stake_ns,
		.process = NONE,
	};
}

/* UNKNOWN, which is less than any time, if it has neither. */
static int64_t saving_or_bound(const struct finding *finding)
{
	return known_or(finding->saving_ns, finding->max_saving_ns);
}

static bool is_more_important(const struct finding *a, const struct finding *b)
{
	if (a->leads || b->leads)
		return !b->leads;
	if (a->urgent != b->urgent)
		return a->urgent;
	if (saving_or_bound(a) != saving_or_bound(b))
		return saving_or_bound(a) > saving_or_bound(b);
	return a->stake_ns > b->stake_ns;
}

static const char *advice_of(struct finder *finder,
                             const struct finding *finding)
{
	if (!finding->fix)
		return NULL;
	if (saving_or_bound(finding) < MILLISECOND)
		return SENTENCE(finder, "Fix: %s", finding->fix);
	return SENTENCE(finder, "To save %s %s: %s",
	                known(finding->saving_ns) ? "about" : "up to",
	                human_time(saving_or_bound(finding)).text,
	                finding->fix);
}

void add_finding(struct finder *finder, struct finding finding)
{
	if (!finding.urgent && !finding.leads &&
	    finding.stake_ns < finder->min_stake_ns &&
	    finding.saving_ns < finder->min_saving_ns)
		return;
	finding.advice = advice_of(finder, &finding);
	VECTOR_PUSH(&finder->found.list, finding);

	struct finding *at = VECTOR_LAST(&finder->found.list);
	for (; at > finder->found.list.items &&
	       is_more_important(&finding, at - 1);
	     at--)
		*at = at[-1];
	*at = finding;
}

const char *time_and_share(struct finder *finder, int64_t ns)
{
	int64_t wall_ns = finder->run->wall_ns;

	if (wall_ns <= 0)
		return SENTENCE(finder, "%s", human_time(ns).text);
	return SENTENCE(finder, "%s (%s of the build)", human_time(ns).text,
	                human_share(MIN(ns, wall_ns), wall_ns).text);
}

const char *time_of_steps(struct finder *finder, int64_t ns, int64_t steps)
{
	return steps == 1 ? time_and_share(finder, ns)
	                  : SENTENCE(finder, "%s in all", human_time(ns).text);
}

const char *and_more(struct finder *finder, const char *name, int64_t others)
{
	return others > 0 ? SENTENCE(finder, "%s and %s more", name,
	                             human_count(others).text)
	                  : name;
}

static const char *quote(struct finder *finder, const char *raw)
{
	struct buffer text = { 0 };

	add_fitted(&text, raw, NAME_COLUMNS);
	const char *quoted = SENTENCE(finder, "%s", buffer_text(&text));
	buffer_release(&text);
	return quoted;
}

const char *quote_name(struct finder *finder, const char *name,
                       uint32_t process)
{
	if (finder->redaction)
		name = redact_name(finder->redaction, name, process);
	return quote(finder, name);
}

const char *quote_command(struct finder *finder, uint32_t process)
{
	const struct run *run =
		finder->redaction ? finder->redaction->copy : finder->run;
	struct buffer command = { 0 };

	add_process_command(&command, run_process(run, process));
	const char *quoted = quote(finder, buffer_text(&command));
	buffer_release(&command);
	return quoted;
}

const char *quote_header(struct finder *finder, const char *path)
{
	const struct run *run = finder->run;
	size_t id = 0;

	if (!finder->redaction)
		return quote(finder, header_name(run, path));
	while (run->includes.items[id].path != path)
		id++;
	return quote(finder, finder->redaction->copy->includes.items[id].path);
}

const char *quote_link(struct finder *finder, const struct link *link)
{
	const char *name =
		run_process(finder->run, link->linker)->unit ?: link->output;

	return name ? quote_name(finder, name, link->linker) : "its output";
}

bool is_explained(const struct finder *finder, const struct analysis *analysis,
                  uint32_t process)
{
	const uint32_t *node_of = analysis->graph.node_of;

	FOR_EACH (finding, &finder->found.list) {
		if (analysis->graph.steps > 0 && finding->process != NONE &&
		    saving_or_bound(finding) > 0 &&
		    node_of[finding->process] == node_of[process])
			return true;
	}
	return false;
}

const struct path_step *longest_step(const struct analysis *analysis)
{
	const struct path_step *longest = NULL;

	FOR_EACH (step, &analysis->path.steps) {
		if (!longest || step->wall_ns > longest->wall_ns)
			longest = step;
	}
	return longest;
}

bool has_build_tool(const struct analysis *analysis)
{
	FOR_EACH (slots, &analysis->graph.slots) {
		if (slots->scheduler != &unknown_scheduler)
			return true;
	}
	return false;
}

bool is_starved(const struct analysis *analysis)
{
	const struct run *run = analysis->run;

	return is_long_delay(analysis->delays.starved_ns,
	                     run->wall_ns - run->machine.stopped_ns);
}

bool was_held_up(const struct analysis *analysis, uint32_t process)
{
	const struct run *run = analysis->run;
	const struct process *top = run_process(run, process);
	int64_t wait_ns = 0, stopped_ns = 0, end_ns = 0;

	for (const struct process *at = top; at;
	     at = walk_below(run, top, at)) {
		wait_ns = measure_add(wait_ns, at->cpu_wait_ns);
		stopped_ns = MAX(stopped_ns, process_stopped_ns(at));
		end_ns = MAX(end_ns, at->end_ns);
	}
	return top &&
	       is_long_delay(measure_add(stopped_ns,
	                                 is_starved(analysis) ? wait_ns : 0),
	                     end_ns - top->start_ns);
}

bool could_use_more_cores(const struct analysis *analysis)
{
	const struct run *run = analysis->run;

	return run_usable_cores(run) >= 2 && !is_starved(analysis) &&
	       !is_long_delay(run->machine.stopped_ns, run->wall_ns);
}

/* Counts CPU time, not jobs: the threads of a few jobs may fill every core. */
bool has_idle_cores(const struct analysis *analysis)
{
	return could_use_more_cores(analysis) &&
	       analysis->path.steps.count > 0 &&
	       analysis->graph.steps >= MIN_PARALLEL_STEPS &&
	       shortest_on_all_cores(analysis) / 3 <=
	               analysis->times.busy_ns / 4;
}

int64_t shortest_on_all_cores(const struct analysis *analysis)
{
	return (int64_t)((double)known_or(analysis->cpu_ns, 0) /
	                 MAX(run_usable_cores(analysis->run), 1));
}

double busy_cores(const struct analysis *analysis)
{
	return (double)known_or(analysis->cpu_ns, 0) /
	       (double)MAX(analysis->run->wall_ns, 1);
}
