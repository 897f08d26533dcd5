#include "model/classify/schedulers.h"

#include "base/text.h"

#include <ctype.h>

static const struct scheduler schedulers[] = {
	{ "make", "--jobs", 'j', .jobserver = true, .in_passes = true,
	  .line_by_line = true },
	{ "gmake", "--jobs", 'j', .jobserver = true, .in_passes = true,
	  .line_by_line = true },
	{ "bmake", NULL, 'j', .jobserver = true },
	{ "ninja", NULL, 'j', .beyond_cores = 2 },
	{ "ninja-build", NULL, 'j', .beyond_cores = 2 },
	{ "samu", NULL, 'j', .beyond_cores = 2 },
	{ "cargo", "--jobs", 'j', .crates = true },
	{ "go", NULL, .jobs_letter = 'p' },
	{ "scons", "--jobs", .jobs_letter = 'j' },
	{ "xargs", "--max-procs", .jobs_letter = 'P' },
};

const struct scheduler unknown_scheduler = { 0 };

const struct scheduler *scheduler_of(const struct process *process)
{
	for (size_t i = 0; i < COUNT_OF(schedulers); i++) {
		if (text_equal(process->tool, schedulers[i].tool))
			return &schedulers[i];
	}
	return NULL;
}

/* What follows the jobs option within `word`, or NULL if it is not there. */
static const char *after_option(const struct scheduler *scheduler,
                                const char *word)
{
	if (word[0] != '-')
		return NULL;
	if (word[1] == '-')
		return scheduler->jobs_option
		               ? text_after(word, scheduler->jobs_option)
		               : NULL;

	/* Flags that take no value may come first, as in -skj8. */
	word += 1 + strspn(word + 1, "0BeikqrRsvw");
	return *word == scheduler->jobs_letter ? word + 1 : NULL;
}

static uint32_t parse_jobs(const char *text)
{
	if (!text || !isdigit((unsigned char)*text))
		return NONE;

	unsigned long jobs = strtoul(text, NULL, 10);
	return jobs == 0 || jobs > NONE ? NONE : (uint32_t)jobs;
}

uint32_t scheduler_jobs(const struct scheduler *scheduler,
                        const struct process *process)
{
	uint32_t jobs = 0;

	for (const char *const *word = process->args; *word; word++) {
		const char *value = after_option(scheduler, *word);

		if (!value)
			continue;
		value += *value == '=';
		if (!*value)
			jobs = parse_jobs(word[1]);
		else if (isdigit((unsigned char)*value))
			jobs = parse_jobs(value);
	}
	return jobs;
}

bool is_configure(const struct process *process)
{
	return process->role == ROLE_BUILD &&
	       text_equal(process->tool, "configure");
}

bool is_generator(const struct process *process)
{
	static const char *const generators[] = {
		"autoconf", "automake",      "autoreconf",
		"cmake",    "config.status", "configure",
		"gn",       "meson",         "meson.py",
	};

	for (size_t i = 0;
	     process->role == ROLE_BUILD && i < COUNT_OF(generators); i++) {
		if (text_equal(process->tool, generators[i]))
			return true;
	}
	return false;
}
