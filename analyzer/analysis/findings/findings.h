#ifndef PT_ANALYSIS_FINDINGS_FINDINGS_H
#define PT_ANALYSIS_FINDINGS_FINDINGS_H

/* Facts about a build that are worth acting on. rule.h says how to add one. */

#include "model/run.h"

struct analysis;
struct redaction;

enum {
	MAX_SHOWN_FINDINGS = 3,
};

/* The subject and the sentences are escaped already. */
struct finding {
	const char *kind;     /* its rule's, such as "link-alone" */
	const char *subject;  /* the file, unit or tool; or NULL */
	const char *evidence; /* a sentence that says what we saw */
	const char *fix;      /* a sentence that says what to do; or NULL */
	const char *advice;   /* the fix, after what it saves; or NULL */
	int64_t saving_ns; /* wall time that the fix would save, or UNKNOWN */
	int64_t max_saving_ns; /* failing that, an upper bound; or UNKNOWN */
	int64_t stake_ns;      /* wall time that the finding is about */
	uint32_t process;      /* for the page to link to, or NONE */
	bool urgent; /* it comes first, however little time it costs */
	bool leads;  /* it is about the machine, and comes even before that */
};

struct findings {
	VECTOR(struct finding) list; /* the most important first */
	struct pool strings;
};

/*
 * Runs every rule. With a `redaction`, which may be NULL, the findings quote
 * only what is safe to share. Release the result with findings_release().
 */
struct findings findings_of(const struct analysis *analysis,
                            const struct redaction *redaction);

void findings_release(struct findings *findings);

/* How many of the first findings an output prints. */
static inline size_t findings_shown(const struct findings *findings)
{
	return MIN(findings->list.count, (size_t)MAX_SHOWN_FINDINGS);
}

#endif
