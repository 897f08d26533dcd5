#include "analysis/caveats.h"

#include "base/buffer.h"
#include "base/numbers.h"

/* Processes use a little CPU time after their last record. */
#define NEARLY_ALL 0.95

/* A shorter stop is not worth a note. */
#define LEAST_STOP_NS (100 * MILLISECOND)

static const char *const opaque_by_cause[OPAQUE_CAUSE_COUNT] = {
	[OPAQUE_UNKNOWN] = "static, or could not write to the trace",
	[OPAQUE_STATIC] = "statically linked",
	[OPAQUE_PRIVILEGED] = "set-user-ID, set-group-ID or with capabilities",
	[OPAQUE_FOREIGN] = "built for another architecture",
	[OPAQUE_UNREACHABLE] = "out of the library's reach",
	[OPAQUE_NO_ROOM] = "no room left in the environment",
	[OPAQUE_ELSEWHERE] = "recorded in another trace",
	[OPAQUE_SHUT_OUT] = "could not write to the trace from a sandbox",
};

static const char *likely_cause(const struct run *run,
                                const struct coverage *coverage)
{
	if (run->damaged_bytes > 0)
		return "processes whose records are damaged";
	if (coverage->unfinished > 0)
		return "unfinished processes";
	if (coverage->opaque > 0 && run->launched)
		return "opaque processes too brief to be sampled";
	if (coverage->opaque > 0 || (coverage->hides_links && !run->launched))
		return "static programs, which `phasetrace run` can see";
	if (coverage->unmeasured > 0)
		return "processes that were killed";
	return "processes that left no record";
}

static const char *coverage_sentence(struct caveats *caveats,
                                     const struct run *run,
                                     const struct coverage *coverage)
{
	struct formatted share = human_share(known_or(coverage->seen_cpu_ns, 0),
	                                     coverage->total_cpu_ns);

	caveats->complete = coverage_cpu_seen(coverage) >= NEARLY_ALL;
	if (!*share.text)
		return "Coverage: unknown, since the run's total CPU time is "
		       "not on record.";
	if (caveats->complete)
		return pool_format(&caveats->text,
		                   "Coverage: %s of the CPU time is attributed "
		                   "to a process.",
		                   share.text);
	return pool_format(
		&caveats->text,
		"Coverage: %s of the CPU time; the rest likely went to %s.",
		share.text, likely_cause(run, coverage));
}

/* Adds the sentence as a warning, and empties the buffer. */
static void warn(struct caveats *caveats, struct buffer *sentence)
{
	VECTOR_PUSH(&caveats->warnings,
	            pool_intern(&caveats->text, sentence->data));
	buffer_truncate(sentence, 0);
}

static void warn_of_losses(struct caveats *caveats, const struct run *run,
                           const struct coverage *coverage,
                           struct buffer *sentence)
{
	if (run->unfinished)
		VECTOR_PUSH(&caveats->warnings,
		            "The run is unfinished: it is still going, "
		            "or phasetrace was killed.");
	if (run->damaged_bytes > 0) {
		buffer_add_text(sentence, "Skipped ");
		add_counted(sentence, run->damaged_bytes, "damaged byte", "s");
		buffer_add_text(sentence,
		                " of the trace, so records may be missing.");
		warn(caveats, sentence);
	}
	if (coverage->unfinished > 0) {
		add_counted(sentence, coverage->unfinished,
		            "unfinished process", "es");
		buffer_add_text(
			sentence,
			": still running, or killed with no one to see it.");
		warn(caveats, sentence);
	}
}

static void warn_of_stops(struct caveats *caveats, const struct run *run,
                          struct buffer *sentence)
{
	const char *who = "The build";
	int64_t longest_ns = run->machine.stopped_ns;

	FOR_EACH (process, &run->processes) {
		if (process_stopped_ns(process) > longest_ns + LEAST_STOP_NS) {
			who = process->tool;
			longest_ns = process_stopped_ns(process);
		}
	}
	if (longest_ns < LEAST_STOP_NS)
		return;
	buffer_format(sentence,
	              "%.32s was stopped by a signal for about %s, which the "
	              "wall times include.",
	              who, human_time(longest_ns).text);
	warn(caveats, sentence);
}

static void warn_of_opaque(struct caveats *caveats, const struct run *run,
                           const struct coverage *coverage,
                           struct buffer *sentence)
{
	for (size_t i = 0; i < OPAQUE_CAUSE_COUNT; i++) {
		struct opaque_tally tally = coverage->opaque_by_cause[i];

		if (tally.count == 0)
			continue;
		add_counted(sentence, tally.count, "opaque process", "es");
		buffer_format(sentence, " (%s%.32s): %s.",
		              tally.count > 1 ? "such as " : "",
		              run_process(run, tally.longest)->tool,
		              opaque_by_cause[i]);
		warn(caveats, sentence);
	}
}

struct caveats caveats_of(const struct run *run,
                          const struct coverage *coverage)
{
	struct caveats caveats = { 0 };
	struct buffer sentence = { 0 };

	if (run->traced)
		caveats.coverage = coverage_sentence(&caveats, run, coverage);
	FOR_EACH (spot, &coverage->blind_spots) {
		buffer_format(&sentence, "Warning: %s %s.", spot->tool,
		              spot->remark);
		warn(&caveats, &sentence);
	}
	/* Notes come first, since they say why records were lost. */
	FOR_EACH (note, &run->notes)
		VECTOR_PUSH(&caveats.warnings, *note);
	warn_of_losses(&caveats, run, coverage, &sentence);
	warn_of_stops(&caveats, run, &sentence);
	warn_of_opaque(&caveats, run, coverage, &sentence);
	buffer_release(&sentence);
	return caveats;
}

void caveats_release(struct caveats *caveats)
{
	VECTOR_RELEASE(&caveats->warnings);
	pool_release(&caveats->text);
}
