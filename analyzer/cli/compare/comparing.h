#ifndef PT_CLI_COMPARE_COMPARING_H
#define PT_CLI_COMPARE_COMPARING_H

/* The options and the ending that diff, compare and relink share. */

#include "cli/options.h"
#include "output/compare/diff.h"

struct comparing {
	bool json;
	bool markdown;
	int64_t top;
	struct gate gate;
	struct role_rules rules;
};

option_parser option_judge; /* struct gate */

/* For settings that begin with a `struct comparing`. */
/* clang-format off */
#define FORMAT_OPTIONS \
	{ "json", 0, NULL, option_flag, offsetof(struct comparing, json), \
	  "print JSON" }, \
	{ "markdown", 0, NULL, option_flag, \
	  offsetof(struct comparing, markdown), \
	  "print Markdown, for a CI summary" }

#define GATE_OPTIONS \
	{ "fail-above", 0, "PERCENT", option_real, \
	  offsetof(struct comparing, gate.limit), \
	  "exit 1 if worse by more than this, beyond noise" }, \
	{ "judge", 0, "WHAT", option_judge, offsetof(struct comparing, gate), \
	  "gate total, memory, linker-wait, units or unit=NAME" }
/* clang-format on */

/* Returns 0, or -1 with `err` saying which options do not go together. */
int comparing_check(const struct comparing *settings, struct error *err);

/*
 * Prints `view`, whose gate and top come from `settings`. Returns the exit
 * status, or -1 with `err` filled if the gate cannot judge the sides.
 */
int comparing_finish(const struct comparing *settings, struct diff_view view,
                     struct error *err);

#endif
