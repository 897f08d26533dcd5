/* The files among the arguments of a program that is no compiler. */

#include "base/hash.h"
#include "base/text.h"
#include "model/classify/file_refs.h"

#include <ctype.h>

enum {
	/* Operands further than this from an end all count as one place. */
	LAST_PLACE = 4,
};

/* What a program does with its operands. */
enum habit {
	HABIT_UNKNOWN,
	HABIT_IGNORES,
	HABIT_READS,
	HABIT_WRITES, /* as do all that follow */
	HABIT_WRITES_LAST,
	HABIT_EDITS,
};

static const struct utility {
	const char *tool;
	enum habit habit;
} utilities[] = {
	{ "[", HABIT_READS },
	{ "awk", HABIT_READS },
	{ "cat", HABIT_READS },
	{ "chmod", HABIT_EDITS },
	{ "cmp", HABIT_READS },
	{ "cp", HABIT_WRITES_LAST },
	{ "diff", HABIT_READS },
	{ "echo", HABIT_READS },
	{ "env", HABIT_IGNORES },
	{ "grep", HABIT_READS },
	{ "install", HABIT_WRITES_LAST },
	{ "ln", HABIT_WRITES_LAST },
	{ "ls", HABIT_READS },
	{ "mkdir", HABIT_IGNORES },
	{ "mv", HABIT_WRITES_LAST },
	{ "nice", HABIT_IGNORES },
	{ "printf", HABIT_READS },
	{ "rm", HABIT_IGNORES },
	{ "sed", HABIT_READS },
	{ "sleep", HABIT_IGNORES },
	{ "strip", HABIT_EDITS },
	{ "tee", HABIT_WRITES },
	{ "test", HABIT_READS },
	{ "time", HABIT_IGNORES },
	{ "timeout", HABIT_IGNORES },
	{ "touch", HABIT_WRITES },
	{ "wc", HABIT_READS },
};

struct reading {
	struct mentions *mentions;
	uint64_t program;
	uint64_t operands; /* so far, that no option came before */
};

static int by_tool(const void *tool, const void *utility)
{
	return strcmp(tool, ((const struct utility *)utility)->tool);
}

static enum habit habit_of(const struct process *process)
{
	const struct utility *utility =
		bsearch(process->tool, utilities, COUNT_OF(utilities),
	                sizeof *utilities, by_tool);

	if (utility)
		return utility->habit;
	return process->role == ROLE_BUILD && process->args[0] &&
	                       text_equal(process->args[1], "-E") &&
	                       process->args[2] &&
	                       text_starts(process->args[2], "cmake_")
	               ? HABIT_IGNORES
	               : HABIT_UNKNOWN;
}

/* 3, 0.25, 50M and 200ms, but not 3.o. */
static bool is_quantity(const char *word)
{
	size_t digits = strspn(word, "0123456789.");

	return digits > 0 && isdigit((unsigned char)word[digits - 1]) &&
	       strlen(word + digits) <= strlen("MiB") && !strchr(word, '/');
}

static bool is_option(const char *word)
{
	return word[0] == '-';
}

static bool is_one_of(const char *name, size_t length, const char *const *names)
{
	for (; *names; names++) {
		if (strlen(*names) == length &&
		    memcmp(name, *names, length) == 0)
			return true;
	}
	return false;
}

/* What an option, or the key of key=value, says of its value. */
static enum mention_kind kind_after(const char *option, size_t length)
{
	static const char *const outputs[] = {
		"o",       "of",          "out",   "output", "outputs",
		"outfile", "output-file", "stamp", NULL,
	};
	static const char *const inputs[] = {
		"if",      "in",    "input", "inputs", "dep", "deps",
		"depends", "needs", "src",   "source", NULL,
	};
	size_t dashes = MIN(strspn(option, "-"), length);

	if (is_one_of(option + dashes, length - dashes, outputs))
		return MENTION_WRITE;
	return is_one_of(option + dashes, length - dashes, inputs)
	               ? MENTION_READ
	               : MENTION_OPERAND;
}

/* A list or a snippet of code names files too. Returns whether it was one. */
static bool add_parts(struct mentions *mentions, enum mention_kind kind,
                      const char *word)
{
	static const char separators[] = " \t\n,:;'\"()";

	if (!word[strcspn(word, separators)])
		return false;
	while (*(word += strspn(word, separators))) {
		size_t length = strcspn(word, separators);

		mentions_add(mentions, kind, word, length);
		word += length;
	}
	return true;
}

/* `option` is a hash of the option that the word belongs to, or 0. */
static void add_word(struct reading *reading, enum mention_kind kind,
                     const char *word, uint64_t option)
{
	struct mentions *mentions = reading->mentions;

	if (kind == MENTION_OPERAND && is_quantity(word))
		return;
	if (kind != MENTION_WRITE && add_parts(mentions, MENTION_READ, word) &&
	    strchr(word, ','))
		return;

	size_t before = mentions->list.count;
	mentions_add(mentions, kind, word, strlen(word));
	if (kind != MENTION_OPERAND || mentions->list.count == before)
		return;

	/* place_operands() finishes the places that are only numbers. */
	struct mention *added = VECTOR_LAST(&mentions->list);
	added->program = reading->program;
	added->places[0] = option ? option : reading->operands++;
	added->places[1] = option;
}

static void place_operands(const struct reading *reading, size_t first)
{
	for (size_t i = first; i < reading->mentions->list.count; i++) {
		struct mention *mention = &reading->mentions->list.items[i];
		uint64_t *places = mention->places;

		if (mention->kind != MENTION_OPERAND)
			continue;
		if (!places[1]) {
			places[1] = ~MIN(reading->operands - 1 - places[0],
			                 LAST_PLACE);
			places[0] = MIN(places[0], LAST_PLACE);
		}
		places[0] = hash_combine(reading->program, places[0]);
		places[1] = hash_combine(reading->program, places[1]);
	}
}

static void add_value(struct reading *reading, const char *option,
                      size_t length, const char *value)
{
	add_word(reading, kind_after(option, length), value,
	         hash_bytes(0, option, length) | 1);
}

static void add_unknown(struct mentions *mentions,
                        const struct process *process)
{
	struct reading reading = { mentions, hash_string(0, process->tool), 0 };
	size_t first = mentions->list.count;

	for (const char *const *word = process->args + 1; *word; word++) {
		const char *equals = strchr(*word, '=');

		if (equals && !strpbrk(*word, " \n"))
			add_value(&reading, *word, (size_t)(equals - *word),
			          equals + 1);
		else if (is_option(*word))
			continue;
		else if (is_option(word[-1]) && !strchr(word[-1], '='))
			add_value(&reading, word[-1], strlen(word[-1]), *word);
		else
			add_word(&reading, MENTION_OPERAND, *word, 0);
	}
	place_operands(&reading, first);
}

static void add_with_habit(struct mentions *mentions, const char *const *words,
                           enum habit habit)
{
	for (const char *const *word = words; *word; word++) {
		bool writes = habit == HABIT_WRITES ||
		              (habit == HABIT_WRITES_LAST && !word[1]);

		if (is_option(*word))
			continue;
		if (!writes)
			mentions_add(mentions, MENTION_READ, *word,
			             strlen(*word));
		if (writes || habit == HABIT_EDITS)
			mentions_add(mentions, MENTION_WRITE, *word,
			             strlen(*word));
	}
}

bool arguments_may_name_output(const struct process *process)
{
	if (!process->args[0] || !process->args[1])
		return false;
	for (const char *const *word = process->args + 1; *word; word++) {
		if (is_option(*word) || strchr(*word, '='))
			return true;
	}
	return habit_of(process) >= HABIT_WRITES;
}

void mentions_add_arguments(struct mentions *mentions,
                            const struct process *process)
{
	if (!process->args[0])
		return;

	enum habit habit = habit_of(process);
	if (habit == HABIT_UNKNOWN)
		add_unknown(mentions, process);
	else if (habit != HABIT_IGNORES)
		add_with_habit(mentions, process->args + 1, habit);
}
