#include "cli/compare/comparing.h"

#include "base/text.h"

enum {
	EXIT_REGRESSION = 1
};

int option_judge(void *field, const char *value, struct error *err)
{
	static const char *const names[] = {
		[JUDGE_TOTAL] = "total",
		[JUDGE_PEAK_MEMORY] = "memory",
		[JUDGE_LINKER_WAIT] = "linker-wait",
		[JUDGE_ANY_UNIT] = "units",
	};
	struct gate *gate = field;
	struct gate_subject subject = { 0, text_after(value, "unit=") };

	while (subject.scope < JUDGE_UNIT &&
	       !text_equal(value, names[subject.scope]))
		subject.scope++;
	if (subject.scope == JUDGE_UNIT && !(subject.unit && *subject.unit))
		return fail(err,
		            "'%s' is not total, memory, linker-wait, units or "
		            "unit=NAME",
		            value);
	VECTOR_PUSH(&gate->subjects, subject);
	return 0;
}

int comparing_check(const struct comparing *settings, struct error *err)
{
	if (settings->json && settings->markdown)
		return fail(err, "choose one of --json and --markdown");
	if (settings->gate.subjects.count > 0 && settings->gate.limit < 0)
		return fail(err, "--judge needs --fail-above");
	return 0;
}

int comparing_finish(const struct comparing *settings, struct diff_view view,
                     struct error *err)
{
	struct screen screen = screen_open(stdout);

	view.gate = &settings->gate;
	view.top = (size_t)settings->top;
	if (sides_check_gate(view.sides, view.gate, err) < 0)
		return -1;
	/* `diff` shortens no name in a file, but a command can be very long. */
	if (view.layout != LAYOUT_TURNS)
		screen = screen_unbounded(&screen);
	if (settings->json)
		write_diff_json(stdout, &view);
	else if (settings->markdown)
		write_diff_markdown(stdout, &view);
	else
		print_diff(&screen, &view);
	return sides_have_regression(view.sides, view.gate) ? EXIT_REGRESSION
	                                                    : 0;
}
