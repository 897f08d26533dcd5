#include "trace/response.h"

#include "base/buffer.h"
#include "base/text.h"

#include <ctype.h>

/* The library records no more. This also stops a file that names itself. */
enum {
	MOST_EXPANSIONS = 64
};

struct response_reader {
	struct trace_state *state;
	uint64_t image_id;
	bool by_lines;
	struct buffer word;
};

/* rustc takes each line as one argument, with no quoting. */
static const char *read_line(const char *text, struct buffer *word)
{
	size_t length = strcspn(text, "\n");

	if (!*text)
		return NULL;
	buffer_add(word, text, length - (length && text[length - 1] == '\r'));
	return text + length + (text[length] == '\n');
}

const char *response_read_word(const char *text, struct buffer *word)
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
static const char *take_argument(struct response_reader *reader,
                                 const char **text)
{
	buffer_truncate(&reader->word, 0);
	*text = (reader->by_lines ? read_line
	                          : response_read_word)(*text, &reader->word);
	return *text ? pool_intern(&reader->state->run->strings,
	                           buffer_text(&reader->word))
	             : NULL;
}

static const char *text_of(const struct response_reader *reader,
                           const char *arg)
{
	const struct trace_state *state = reader->state;
	uint32_t file =
		*arg == '@' ? map_get(&state->responses,
	                              response_key(reader->image_id, arg + 1))
			    : NONE;

	return file == NONE ? NULL : state->response_files.items[file];
}

/* Gathers the arguments in `words`. Returns how many files it read. */
static int expand(struct response_reader *reader, const char *const *argv)
{
	const char *open[MOST_EXPANSIONS];
	int depth = 0, files = 0;

	while (depth > 0 || *argv) {
		const char *arg =
			depth ? take_argument(reader, &open[depth - 1])
			      : *argv++;
		const char *text = arg ? text_of(reader, arg) : NULL;

		if (!arg) {
			depth--;
		} else if (text && files < MOST_EXPANSIONS) {
			open[depth++] = text;
			files++;
		} else {
			VECTOR_PUSH(&reader->state->words, arg);
		}
	}
	return files;
}

void expand_response_files(struct trace_state *state, uint32_t image)
{
	struct process *process = process_at(state, image);
	const char *name = process->exe ? path_name(process->exe) : "";
	struct response_reader reader = {
		.state = state,
		.image_id = image_at(state, image)->id,
		.by_lines = text_starts(name, "rustc") ||
		            text_equal(name, "rustup") ||
		            text_equal(name, "rustdoc") ||
		            text_equal(name, "clippy-driver"),
	};

	state->words.count = 0;
	if (expand(&reader, process->argv) > 0)
		process->args = run_strings(state->run, state->words.items,
		                            state->words.count);
	buffer_release(&reader.word);
}
