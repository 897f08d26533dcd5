#include "base/symbol.h"

#include "base/text.h"

#include <ctype.h>

static bool is_word_character(char character)
{
	return isalnum((unsigned char)character) || character == '_';
}

/* The length of an operator's name that starts at `at`, or 0. */
static size_t operator_length(const char *name, const char *at)
{
	/* Only those with a bracket or a space in them, the longest first. */
	static const char *const operators[] = {
		"<=>", "<<=", ">>=", "->*", "<<", ">>",    "<=", ">=",
		"->",  "()",  "[]",  "<",   ">",  "\"\" ", " ",
	};
	const char *rest = *at == 'o' ? text_after(at, "operator") : NULL;

	if (!rest || (at > name && is_word_character(at[-1])))
		return 0;
	for (size_t i = 0; i < COUNT_OF(operators); i++) {
		if (!text_starts(rest, operators[i]))
			continue;

		const char *end = rest + strlen(operators[i]);
		/* Demanglers write `operator<< <T>`. */
		return (size_t)(end - at) + text_starts(end, " <");
	}
	return 0;
}

/* The length of the next piece that is not a bracket: at least 1. */
static size_t token_length(const char *name, const char *at)
{
	static const char *const lookalikes[] = { "->",   " < ",  " << ",
		                                  " <= ", " >= ", "[]" };

	if (*at != '-' && *at != ' ' && *at != '[')
		return operator_length(name, at) ?: 1;
	for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
		if (text_starts(at, lookalikes[i]))
			return strlen(lookalikes[i]);
	}
	return 1;
}

static bool opens(const char *at)
{
	return *at == '<' || *at == '(' || *at == '{' ||
	       (*at == '[' && at[1] != ']');
}

/* Returns what follows the bracket that opens at `at`. */
static const char *skip_brackets(const char *name, const char *at)
{
	/* Inside other brackets, `<` and `>` may be comparisons. */
	int angles = 0, others = 0;

	do {
		if (*at == '<' || *at == '>')
			angles += others > 0 ? 0 : *at == '<' ? 1 : -1;
		else if (opens(at))
			others++;
		else if (others > 0 && strchr(")]}", *at))
			others--;
		at += token_length(name, at);
	} while (*at && (angles > 0 || others > 0));
	return at;
}

/*
 * Whether the bracket at `at` is a name, and not a list of arguments: as in
 * `(anonymous namespace)::f`, `{lambda()#1}` and Rust's `<T as Trait>::f`.
 */
static bool is_bracketed_name(const char *name, const char *at)
{
	if (at == name || at[-1] == ' ')
		return at == name || *at == '(';
	if (at[-1] != ':')
		return false;
	return *at != '<' || text_starts(at, "<impl") ||
	       text_starts(at, "<lambda") || text_starts(at, "<unnamed");
}

static const char *skip_noise(const char *name, const char *at)
{
	static const char *const qualifiers[] = { " const", " volatile", " &&",
		                                  " &" };
	static const char *const namespaces[] = { "__cxx11::", "__1::" };

	for (size_t i = 0; *at == ' ' && i < COUNT_OF(qualifiers); i++) {
		const char *rest = text_after(at, qualifiers[i]);
		if (rest && !is_word_character(*rest))
			at = rest;
	}
	for (size_t i = 0; *at == '_' && i < COUNT_OF(namespaces); i++) {
		if (at > name && at[-1] == ':')
			at = text_after(at, namespaces[i]) ?: at;
	}
	return at;
}

void add_symbol_stem(struct buffer *into, const char *name)
{
	size_t start = into->size;
	bool in_operator = false; /* as in `operator unsigned int` */

	for (const char *at = name, *next; *(at = skip_noise(name, at));
	     at = next) {
		bool kept = !opens(at) || is_bracketed_name(name, at);
		size_t length = operator_length(name, at);

		next = opens(at) ? skip_brackets(name, at)
		                 : at + token_length(name, at);
		if (text_starts(at, " [") || text_starts(at, " ->"))
			break;
		if (text_starts(at, "::<") &&
		    !is_bracketed_name(name, at + 2)) {
			next = at + 2;
		} else if (*at == ' ' && !in_operator) {
			/* All so far was the return type. */
			buffer_truncate(into, start);
		} else if (kept) {
			bool padded = length > 0 && text_starts(next - 1, " <");
			buffer_add(into, at, (size_t)(next - at) - padded);
		}
		in_operator |= length > 0;
	}
	if (into->size == start)
		buffer_add_text(into, name);
}

static const char *end_of_arguments(const char *name, const char *at)
{
	while (*at && !strchr(">)]}", *at))
		at = opens(at) ? skip_brackets(name, at)
		               : at + token_length(name, at);
	return at;
}

void add_symbol_to_depth(struct buffer *into, const char *name, int depth,
                         bool first_only)
{
	int open = 0;

	for (const char *at = name, *next; *at; at = next) {
		/* Rust's `<T as Trait>::f` would say nothing without them. */
		bool kept = open < depth || (at == name && *at == '<');

		if (first_only && open > 0 && *at == ',') {
			buffer_add_text(into, ", ...");
			next = end_of_arguments(name, at);
			continue;
		}
		if (opens(at) && !kept) {
			next = skip_brackets(name, at);
			if (next - at > (int)strlen("<...>")) {
				buffer_format(into, "%c...%c", *at, next[-1]);
				continue;
			}
		} else {
			next = at + token_length(name, at);
			open += opens(at) - (open > 0 && strchr(">)]}", *at));
		}
		buffer_add(into, at, (size_t)(next - at));
	}
}

bool is_symbol(const char *text)
{
	const char *angle = strchr(text, '<');

	if (strstr(text, "::"))
		return !memchr(text, '/', strcspn(text, "<("));
	return angle && angle > text && is_word_character(angle[-1]) &&
	       !memchr(text, '/', (size_t)(angle - text)) && strchr(angle, '>');
}
