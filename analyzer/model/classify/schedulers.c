#include "model/classify/schedulers.h"

#include "base/text.h"
#include "model/classify/tools.h"

#include <ctype.h>

/* Flags that take no value, so that others may follow them, as in -skj8. */
#define PLAIN_FLAGS "0BeikqrRsvw"

const struct scheduler unknown_scheduler = { 0 };

const struct scheduler *scheduler_of(const struct process *process)
{
	return tool_of(process)->scheduler;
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

	word += 1 + strspn(word + 1, PLAIN_FLAGS);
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

bool make_has_flag(const struct process *make, char letter, const char *name)
{
	for (const char *const *word = make->args; *word; word++) {
		if (text_equal(*word, name) ||
		    (**word == '-' &&
		     memchr(*word + 1, letter, strspn(*word + 1, PLAIN_FLAGS))))
			return true;
	}
	return false;
}

bool is_configure(const struct process *process)
{
	return process->role == ROLE_BUILD &&
	       text_equal(process->tool, "configure");
}

bool is_generator(const struct process *process)
{
	return process->role == ROLE_BUILD &&
	       (tool_of(process)->flags & TOOL_GENERATOR);
}
