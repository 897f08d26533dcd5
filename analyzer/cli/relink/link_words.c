#include "cli/relink/link_words.h"

#include "base/text.h"
#include "trace/response.h"

#include <stdio.h>
#include <sys/stat.h>

enum {
	MOST_RESPONSE_FILES = 64 /* which stops a file that names itself */
};

struct word_reader {
	struct link_words words;
	VECTOR(struct link_word) pending; /* the next one is the last */
	int files;
};

/* Puts the words that were pushed since `first` in order. */
static void reverse_pending(struct word_reader *reader, size_t first)
{
	struct link_word *items = reader->pending.items;

	for (size_t end = reader->pending.count; first + 1 < end;
	     first++, end--) {
		struct link_word swapped = items[first];

		items[first] = items[end - 1];
		items[end - 1] = swapped;
	}
}

static void push(struct word_reader *reader, const char *text, size_t length,
                 bool for_linker)
{
	VECTOR_PUSH(&reader->pending,
	            (struct link_word){ pool_intern_bytes(reader->words.strings,
	                                                  text, length),
	                                for_linker });
}

static void push_response_file(struct word_reader *reader,
                               struct link_word word)
{
	const char *path = word.text + 1;
	struct stat status;
	FILE *file = reader->files++ < MOST_RESPONSE_FILES &&
	                             stat(path, &status) == 0 &&
	                             S_ISREG(status.st_mode)
	                     ? fopen(path, "re")
	                     : NULL;
	struct buffer next = { 0 };
	char *text = NULL;
	size_t size = 0;

	if (!file) {
		reader->words.unread = path;
		return;
	}
	for (const char *rest = getdelim(&text, &size, '\0', file) > 0 ? text
	                                                               : "";
	     (rest = response_read_word(rest, &next));
	     buffer_truncate(&next, 0))
		push(reader, buffer_text(&next), next.size, word.for_linker);
	buffer_release(&next);
	free(text);
	fclose(file);
}

static void push_list(struct word_reader *reader, const char *list)
{
	do {
		size_t length = strcspn(list, ",");

		push(reader, list, length, true);
		list += length;
	} while (*list++);
}

/* Joins -plugin-opt to its value, so that the value can be read as an option.
 */
static void add_word(struct link_words *words, struct link_word word)
{
	VECTOR_RESERVE(&words->list, 1);

	struct link_word *last =
		words->list.count ? VECTOR_LAST(&words->list) : NULL;

	if (last && (text_equal(last->text, "-plugin-opt") ||
	             text_equal(last->text, "--plugin-opt")))
		last->text = pool_format(words->strings, "%s=%s", last->text,
		                         word.text);
	else
		VECTOR_PUSH(&words->list, word);
}

static void read_word(struct word_reader *reader, struct link_word word)
{
	const char *option = word.for_linker ? "" : word.text;
	const char *list = text_after(option, "-Wl,");
	const char *single = text_after(option, "--for-linker=");
	size_t first = reader->pending.count;

	if (word.text[0] == '@')
		push_response_file(reader, word);
	else if (list)
		push_list(reader, list);
	else if (single)
		push(reader, single, strlen(single), true);
	else if (first > 0 && (text_equal(option, "-Xlinker") ||
	                       text_equal(option, "--for-linker")))
		VECTOR_LAST(&reader->pending)->for_linker = true;
	else
		add_word(&reader->words, word);
	reverse_pending(reader, first);
}

struct link_words link_words_of(const struct process *process,
                                struct pool *strings)
{
	struct word_reader reader = { .words = { .by_driver = process->role !=
		                                              ROLE_LINK,
		                                 .strings = strings } };

	for (size_t i = 1; process->args[0] && process->args[i]; i++)
		VECTOR_PUSH(&reader.pending,
		            (struct link_word){ process->args[i],
		                                !reader.words.by_driver });
	reverse_pending(&reader, 0);
	while (reader.pending.count > 0)
		read_word(&reader,
		          reader.pending.items[--reader.pending.count]);
	VECTOR_RELEASE(&reader.pending);
	return reader.words;
}

static bool chooses_linker(const struct link_word *word)
{
	return !word->for_linker && (text_starts(word->text, "-fuse-ld=") ||
	                             text_starts(word->text, "--ld-path="));
}

bool link_words_choose_linker(const struct link_words *words)
{
	FOR_EACH (word, &words->list) {
		if (chooses_linker(word))
			return true;
	}
	return false;
}

enum output_form {
	OUTPUT_ANY,     /* NAME=PATH, or NAME PATH */
	OUTPUT_JOINED,  /* only NAME=PATH: NAME alone writes no file of note */
	OUTPUT_FAMILY,  /* NAME...=PATH */
	OUTPUT_DROPPED, /* NAME...: it writes beside the inputs */
};

/* Options that say where a file is written. Names have no leading dashes. */
struct output_option {
	const char *name;
	enum output_form form;
};

static const struct output_option driver_outputs[] = {
	{ "MF", OUTPUT_ANY },
	{ "MJ", OUTPUT_ANY },
	{ "aux-info", OUTPUT_ANY },
	{ "dumpbase", OUTPUT_ANY },
	{ "dumpdir", OUTPUT_ANY },
	{ "serialize-diagnostics", OUTPUT_ANY },
	{ "fcrash-diagnostics-dir", OUTPUT_JOINED },
	{ "foptimization-record-file", OUTPUT_JOINED },
	{ "fproc-stat-report", OUTPUT_JOINED },
	{ "ftime-trace", OUTPUT_JOINED },
	{ "time", OUTPUT_JOINED },
	{ "fdump-", OUTPUT_FAMILY },
	{ "fopt-info", OUTPUT_FAMILY },
	{ "flto-incremental=", OUTPUT_DROPPED },
	{ "save-stats", OUTPUT_DROPPED },
	{ "save-temps", OUTPUT_DROPPED },
	{ "Wa,-a", OUTPUT_DROPPED },
	{ 0 },
};

static const struct output_option linker_outputs[] = {
	{ "Map", OUTPUT_ANY },
	{ "dependency-file", OUTPUT_ANY },
	{ "incremental-base", OUTPUT_ANY },
	{ "lto-obj-path", OUTPUT_ANY },
	{ "opt-remarks-filename", OUTPUT_ANY },
	{ "out-implib", OUTPUT_ANY },
	{ "print-archive-stats", OUTPUT_ANY },
	{ "print-symbol-counts", OUTPUT_ANY },
	{ "print-symbol-order", OUTPUT_ANY },
	{ "reproduce", OUTPUT_ANY },
	{ "thinlto-cache-dir", OUTPUT_ANY },
	{ "time-trace-file", OUTPUT_ANY },
	{ "why-extract", OUTPUT_ANY },
	{ "print-gc-sections", OUTPUT_JOINED },
	{ "print-icf-sections", OUTPUT_JOINED },
	{ "separate-debug-file", OUTPUT_JOINED },
	{ "stats", OUTPUT_JOINED },
	{ "time-trace", OUTPUT_JOINED },
	{ "save-temps", OUTPUT_DROPPED },
	{ "thinlto-emit-", OUTPUT_DROPPED },
	{ "thinlto-index-only", OUTPUT_DROPPED },
	/* The values of -plugin-opt. */
	{ "cache-dir", OUTPUT_JOINED },
	{ "dwo_dir", OUTPUT_JOINED },
	{ "obj-path", OUTPUT_JOINED },
	{ "stats-file", OUTPUT_JOINED },
	{ 0 },
};

/* Returns what follows the name of the option that `name` starts with. */
static const char *match_output(const struct output_option **option,
                                const char *name)
{
	for (; (*option)->name; ++*option) {
		const char *rest = text_after(name, (*option)->name);
		enum output_form form = (*option)->form;

		if (rest && form == OUTPUT_FAMILY)
			rest = strchr(rest, '=');
		if (rest && (form == OUTPUT_DROPPED || *rest == '=' ||
		             (form == OUTPUT_ANY && !*rest)))
			return rest;
	}
	return NULL;
}

/* Returns how many words name the main output here: 0, 1 or 2. */
static size_t output_words(const char *text)
{
	static const char *const others[] = { "-oformat", "-omagic", "-opt",
		                              "-orphan-", "-out-implib" };

	if (text_equal(text, "-o") || text_equal(text, "--output"))
		return 2;
	for (size_t i = 0; i < COUNT_OF(others); i++) {
		if (text_starts(text, others[i]))
			return 0;
	}
	return text_starts(text, "-o") || text_starts(text, "--output=");
}

struct rewriter {
	const struct link_words *words;
	struct link_rewrite rewrite;
	VECTOR(const char *) argv;
};

static void emit(struct rewriter *rewriter, const char *text, bool for_linker)
{
	if (for_linker && rewriter->words->by_driver) {
		if (*text && !strchr(text, ','))
			text = pool_format(rewriter->words->strings, "-Wl,%s",
			                   text);
		else
			VECTOR_PUSH(&rewriter->argv, "-Xlinker");
	}
	VECTOR_PUSH(&rewriter->argv, text);
}

/* Emits a word, with a path in the directory in place of its tail, `value`. */
static void emit_moved(struct rewriter *rewriter, const struct link_word *word,
                       const char *value)
{
	emit(rewriter,
	     pool_format(rewriter->words->strings, "%.*s%s/side-output-%zu",
	                 (int)(value - word->text), word->text,
	                 rewriter->rewrite.dir,
	                 (size_t)(word - rewriter->words->list.items)),
	     word->for_linker);
}

/* Returns how many of the `left` words it has used. */
static size_t rewrite_word(struct rewriter *rewriter,
                           const struct link_word *word, size_t left)
{
	const struct output_option *option =
		word->for_linker ? linker_outputs : driver_outputs;
	const char *name = word->text + strspn(word->text, "-");
	bool is_option = name > word->text;

	if (output_words(word->text))
		return output_words(word->text);
	if (rewriter->rewrite.linker && chooses_linker(word))
		return 1;
	name = text_after(name, "plugin-opt=") ?: name;

	const char *rest = is_option ? match_output(&option, name) : NULL;
	if (rest && option->form == OUTPUT_DROPPED)
		return 1;
	if (rest && *rest) {
		emit_moved(rewriter, word, rest + 1);
		return 1;
	}
	emit(rewriter, word->text, word->for_linker);
	if (!rest || left == 1)
		return 1;
	emit_moved(rewriter, word + 1, word[1].text);
	return 2;
}

const char **link_words_rewrite(const struct link_words *words,
                                struct link_rewrite rewrite)
{
	struct rewriter rewriter = { .words = words, .rewrite = rewrite };

	emit(&rewriter, rewrite.program, false);
	if (rewrite.linker && words->by_driver)
		emit(&rewriter,
		     pool_format(words->strings, "-fuse-ld=%s", rewrite.linker),
		     false);
	emit(&rewriter, "-o", false);
	emit(&rewriter, rewrite.output, false);
	for (size_t at = 0; at < words->list.count;)
		at += rewrite_word(&rewriter, &words->list.items[at],
		                   words->list.count - at);
	VECTOR_PUSH(&rewriter.argv, NULL);

	const char **argv =
		arena_copy(&words->strings->text, rewriter.argv.items,
	                   rewriter.argv.count * sizeof *argv);
	VECTOR_RELEASE(&rewriter.argv);
	return argv;
}
