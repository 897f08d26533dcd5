#include "markers/presets/parts.h"

#include "markers/base/output.h"
#include "markers/elf/elf_file.h"
#include "markers/presets/arguments.h"
#include "markers/presets/preset.h"

#include <stdio.h>
#include <string.h>

enum {
	MAX_ROWS = 32,
	TEXT_SIZE = 240,
};

const char unknown_version[] = "this version or build of it is not known";

const char missing_function[] = "a function that the preset needs is not among "
				"its symbols";
static const char silent[] = "it never called the function that the preset "
			     "hooks, which may have been inlined";
static const char refused[] = "a function could not be hooked";

/* The parts that were started or have failed, the newest first. */
static struct part *started;

static void start(struct part *part)
{
	if (__atomic_exchange_n(&part->is_started, true, __ATOMIC_RELAXED))
		return;
	part->next = __atomic_load_n(&started, __ATOMIC_RELAXED);
	while (!__atomic_compare_exchange_n(&started, &part->next, part, true,
	                                    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		continue;
}

void part_lose(struct part *part, const char *cause)
{
	if (!part->problem)
		part->problem = cause;
	start(part);
}

void part_fail(struct part *part, const char *cause)
{
	if (!part->has_failed)
		part->problem = cause;
	part->has_failed = true;
	start(part);
}

void part_expect(struct part *part)
{
	part->is_expected = true;
}

void *part_find(struct part *part, const char *objects, const char *pattern)
{
	void *function = symbol_find(objects, pattern);

	if (!function)
		part_fail(part, missing_function);
	return function;
}

struct row {
	struct part *part;
	const struct hook *hook;
	bool is_found;
	bool is_hooked;
	bool is_done;
};

struct row_search {
	struct row rows[MAX_ROWS];
	const char *patterns[MAX_ROWS];
	size_t count;
	size_t done;
};

static bool hook_row(const struct symbol *symbol, size_t index, void *context)
{
	struct row_search *search = context;
	struct row *row = &search->rows[index];
	const char *unpatched = NULL;
	const char *refusal = hook_symbol(symbol, row->hook, &unpatched);

	row->is_found = true;
	row->is_hooked |= !refusal;
	row->part->is_in_plt_only |= !refusal && unpatched;
	if (refusal || unpatched)
		row->part->refusal = refusal ? refusal : unpatched;
	/* Once every row is a name that is exported, .symtab adds nothing. */
	if (!refusal && !row->is_done && symbol->function->exported &&
	    !strpbrk(row->hook->pattern, WILDCARDS)) {
		row->is_done = true;
		search->done++;
	}
	return search->done < search->count;
}

static bool are_alternatives(const struct row *a, const struct row *b)
{
	const char *phase = a->hook->phase, *other = b->hook->phase;

	return a->part == b->part && a->hook->enter == b->hook->enter &&
	       a->hook->leave == b->hook->leave &&
	       strcmp(phase ? phase : "", other ? other : "") == 0;
}

static void check_row(const struct row_search *search, const struct row *row)
{
	bool is_found = false;

	for (size_t i = 0; i < search->count; i++) {
		const struct row *other = &search->rows[i];

		if (!are_alternatives(row, other))
			continue;
		if (other->is_hooked)
			return;
		is_found |= other->is_found;
	}
	part_fail(row->part, is_found ? refused : missing_function);
}

static void add_rows(struct row_search *search, struct part *part)
{
	for (struct hook *hook = part->hooks; hook && hook->pattern; hook++) {
		if (search->count == MAX_ROWS) {
			part_fail(part, "the preset has too many hooks");
			return;
		}
		hook->fired = &part->has_fired;
		search->patterns[search->count] = hook->pattern;
		search->rows[search->count++] =
			(struct row){ .part = part, .hook = hook };
	}
}

bool parts_start(const char *objects, struct part *parts, size_t count)
{
	struct row_search search = { .count = 0 };
	bool all_work = true;

	for (struct part *part = parts; part < parts + count; part++) {
		if (part->programs &&
		    !matches_any(preset_program(), part->programs))
			continue;
		start(part);
		if (!part->has_failed)
			add_rows(&search, part);
	}
	if (search.count > 0)
		hooks_search(objects, search.patterns, search.count, hook_row,
		             &search);
	for (size_t i = 0; i < search.count; i++)
		check_row(&search, &search.rows[i]);
	for (size_t i = 0; i < count; i++)
		all_work &= !parts[i].has_failed;
	return all_work;
}

void part_retry(struct part *part, const char *objects, struct hook *hooks)
{
	if (!part->has_failed)
		return;
	part->hooks = hooks;
	part->problem = part->refusal = NULL;
	part->has_failed = part->is_in_plt_only = false;
	parts_start(objects, part, 1);
}

/* A hook in the PLT alone misses most calls, so its silence proves nothing. */
static void check_fired(struct part *part)
{
	bool is_expected = part->is_expected || part->is_in_plt_only ||
	                   (part->implied_by && part->implied_by->has_fired);

	if (is_expected && !part->has_fired)
		part_fail(part, part->refusal ? refused : part->why_silent ?: silent);
}

static void check_pairs(struct part *part)
{
	if (part->unpaired > 0)
		part_lose(part, part->why_unpaired);
	if (part->problem && part->problem == part->why_unpaired &&
	    !part->has_paired)
		part_fail(part, part->why_unpaired);
}

static const char *detail_of(const struct part *part)
{
	return part->problem == refused ? part->refusal : NULL;
}

static bool have_same_cause(const struct part *a, const struct part *b)
{
	return a->problem == b->problem && detail_of(a) == detail_of(b);
}

/* Puts the part's name before `names`, which has `count` names so far. */
static void add_name(char names[TEXT_SIZE], size_t count,
                     const struct part *part)
{
	const char *quote = part->what ? "" : "`";
	char rest[TEXT_SIZE];

	memcpy(rest, names, TEXT_SIZE);
	if (snprintf(names, TEXT_SIZE, "%s%s%s%s%s%s",
	             part->has_failed ? "" : "some of ", quote,
	             part->what ? part->what : part->hooks->phase, quote,
	             count == 0   ? ""
	             : count == 1 ? " and "
	                          : ", ",
	             rest) >= TEXT_SIZE)
		memcpy(names, rest, TEXT_SIZE);
}

/* Writes one note for `first` and the older parts that have the same cause. */
static void report_cause(struct part *first, const char *tool)
{
	const struct part cause = *first;
	const char *detail = detail_of(first);
	char names[TEXT_SIZE] = "";
	size_t count = 0;

	for (struct part *part = first; part; part = part->next) {
		if (have_same_cause(part, &cause)) {
			add_name(names, count++, part);
			part->problem = NULL;
		}
	}
	note("--phases could not record %s in %s: %s%s%s.", names, tool,
	     cause.problem, detail ? ", because " : "", detail ? detail : "");
}

static void report_skip(const struct part *part, const char *tool)
{
	const char *detail = detail_of(part);

	note("--phases skipped %s: %s%s%s.", tool,
	     part->problem == missing_function
	             ? "the functions that the preset needs are not among its "
	               "symbols, so it may be stripped"
	             : part->problem,
	     detail ? ", because " : "", detail ? detail : "");
}

bool parts_have_all_failed(void)
{
	const struct part *part = started;

	while (part && part->has_failed)
		part = part->next;
	return started && !part;
}

void parts_report(const char *tool)
{
	struct part *all = __atomic_load_n(&started, __ATOMIC_ACQUIRE);
	const struct part *main_cause = all;

	for (struct part *part = all; part; part = part->next) {
		check_fired(part);
		check_pairs(part);
		/* The oldest part's cause, unless another's says more. */
		if (part->problem != missing_function)
			main_cause = part;
	}
	if (all && parts_have_all_failed()) {
		report_skip(main_cause, tool);
		return;
	}
	for (struct part *part = all; part; part = part->next) {
		if (part->problem)
			report_cause(part, tool);
	}
}
