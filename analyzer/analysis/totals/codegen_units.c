#include "analysis/totals/codegen_units.h"

#include "base/text.h"
#include "model/nesting.h"

#include <ctype.h>
#include <string.h>

static int compare_starts(const void *left, const void *right)
{
	const struct phase *a = *(const struct phase *const *)left;
	const struct phase *b = *(const struct phase *const *)right;

	return COMPARE(a->process, b->process)
	               ?: COMPARE(a->start_ns, b->start_ns);
}

bool units_ran_in_parallel(const struct run *run)
{
	VECTOR(const struct phase *) phases = { 0 };
	const struct phase *latest = NULL; /* the last to end so far */
	bool in_parallel = false;

	FOR_EACH (phase, &run->phases) {
		if (phase->unit && phase_is_timed(phase) &&
		    known(phase->detail->rss_end_bytes))
			VECTOR_PUSH(&phases, phase);
	}
	VECTOR_SORT(&phases, compare_starts);
	for (size_t i = 0; i < phases.count && !in_parallel; i++) {
		const struct phase *phase = phases.items[i];
		bool overlaps = latest && latest->process == phase->process &&
		                phase->start_ns < phase_end_ns(latest);

		in_parallel = overlaps && latest->thread != phase->thread &&
		              latest->unit != phase->unit;
		if (!overlaps || phase_end_ns(phase) > phase_end_ns(latest))
			latest = phase;
	}
	VECTOR_RELEASE(&phases);
	return in_parallel;
}

const char *unit_function(const struct phase *phase)
{
	const char *function = phase->args[0] ? phase->args[1] : NULL;

	return function && text_equal(phase->args[0], phase->unit) &&
	                       strstr(function, "::")
	               ? function
	               : NULL;
}

static bool is_name_character(char character)
{
	return isalnum((unsigned char)character) || character == '_' ||
	       !isascii(character);
}

/* The start of the first path in the text, or NULL. */
static const char *first_path(const char *text)
{
	const char *path = strstr(text, "::");

	while (path && path > text && is_name_character(path[-1]))
		path--;
	return path;
}

void add_rust_module(struct buffer *out, const char *function)
{
	static const char destructor[] = "core::ptr::drop_in_place";
	const char *path = first_path(function), *end, *last = NULL;

	/* A destructor belongs to the module of its type. */
	if (text_starts(function, destructor)) {
		const char *type = function + strlen(destructor);

		path = first_path(type + strspn(type, ":")) ?: path;
	}
	if (!path)
		return;

	/* The module ends before a type, an impl, or else the last name. */
	for (end = path; is_name_character(*end);) {
		while (is_name_character(*end))
			end++;
		if (!text_starts(end, "::") || end[2] == '{' ||
		    (end[2] == '<' && !text_starts(end + 2, "<impl ")))
			break;
		last = end;
		end += 2;
		if (isupper((unsigned char)*end))
			break;
	}
	if (last)
		buffer_add(out, path, (size_t)(last - path));
}
