#include "trace/response.h"

#include "base/buffer.h"
#include "base/text.h"

#include <ctype.h>

/* As many as the library records. Files can also name themselves. */
enum {
	MOST_EXPANSIONS = 64
};

struct expansion {
	struct evidence *evidence;
	uint64_t image_id;
	bool by_lines;
	struct buffer word;
};

/* rustc takes each line for one argument, as it stands. */
static const char *read_line(const char *text, struct buffer *word)
{
	size_t length = strcspn(text, "\n");

	if (!*text)
		return NULL;
	buffer_add(word, text, length - (length && text[length - 1] == '\r'));
	return text + length + (text[length] == '\n');
}

/* gcc, clang and the linkers split at white space, with quotes and escapes. */
static const char *read_word(const char *text, struct buffer *word)
{
	char quote = '\0';

	while (isspace((unsigned char)*text))
		text++;
	if (!*text)
		return NULL;

	for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
		if (*text == '\\' && text[1])
			buffer_add_char(word, *++text);
		else if (*text == quote)
			quote = '\0';
		else if (!quote && (*text == '"' || *text == '\''))
			quote = *text;
		else
			buffer_add_char(word, *text);
	}
	return text;
}

/* Returns the next argument, interned, or NULL at the end of the text. */
static const char *take_argument(struct expansion *expansion, const char **text)
{
	buffer_truncate(&expansion->word, 0);
	*text = (expansion->by_lines ? read_line : read_word)(*text,
	                                                      &expansion->word);
	return *text ? pool_intern(&expansion->evidence->run->strings,
	                           buffer_text(&expansion->word))
	             : NULL;
}

static const char *text_of(const struct expansion *expansion, const char *arg)
{
	const struct evidence *evidence = expansion->evidence;
	uint32_t file =
		*arg == '@'
			? map_get(&evidence->responses,
	                          response_key(expansion->image_id, arg + 1))
			: NONE;

	return file == NONE ? NULL : evidence->response_files.items[file];
}

/* Gathers the arguments in `words`. Returns how many files it read. */
static int expand(struct expansion *expansion, const char *const *argv)
{
	const char *open[MOST_EXPANSIONS];
	int depth = 0, files = 0;

	while (depth > 0 || *argv) {
		const char *arg =
			depth ? take_argument(expansion, &open[depth - 1])
			      : *argv++;
		const char *text = arg ? text_of(expansion, arg) : NULL;

		if (!arg) {
			depth--;
		} else if (text && files < MOST_EXPANSIONS) {
			open[depth++] = text;
			files++;
		} else {
			VECTOR_PUSH(&expansion->evidence->words, arg);
		}
	}
	return files;
}

void expand_response_files(struct evidence *evidence, uint32_t image)
{
	struct process *process = process_at(evidence, image);
	const char *name = process->exe ? path_name(process->exe) : "";
	struct expansion expansion = {
		.evidence = evidence,
		.image_id = image_at(evidence, image)->id,
		.by_lines = text_starts(name, "rustc") ||
		            text_equal(name, "rustup") ||
		            text_equal(name, "rustdoc") ||
		            text_equal(name, "clippy-driver"),
	};

	evidence->words.count = 0;
	if (expand(&expansion, process->argv) > 0)
		process->args =
			run_strings(evidence->run, evidence->words.items,
		                    evidence->words.count);
	buffer_release(&expansion.word);
}
