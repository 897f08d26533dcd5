/*
 * The files that a shell handles itself: those of redirections and builtins.
 * The programs that it runs are on record with their own arguments. This reads
 * a recipe's one-liner, and expands nothing.
 */

#include "base/text.h"
#include "model/classify/file_refs.h"

enum {
	/* Further changes of directory are ignored, to keep the work linear. */
	MAX_DIR_LENGTH = 4096,
};

/* What the command so far makes of a word. */
enum expecting {
	EXPECT_COMMAND,
	EXPECT_DIR,
	EXPECT_INPUTS,
	EXPECT_NOTHING,
};

struct script {
	struct mentions *mentions;
	const char *next;
	struct buffer word;
	struct buffer dir;
	enum expecting expecting;
};

/* Reads a word without its quotes. Returns false if it needs expanding. */
static bool read_word(struct script *script)
{
	const char *at = script->next + strspn(script->next, " \t");
	bool literal = true;
	char quote = 0;

	buffer_truncate(&script->word, 0);
	for (; *at && (quote || !strchr(" \t\n;&|()<>", *at)); at++) {
		if (quote ? *at == quote : *at == '\'' || *at == '"') {
			quote = (char)(quote ? 0 : *at);
			continue;
		}
		if (quote != '\'' && *at == '\\' && at[1])
			at++;
		else if (quote != '\'' && (*at == '$' || *at == '`'))
			literal = false;
		buffer_add_char(&script->word, *at);
	}
	script->next = at;
	return literal && script->word.size > 0;
}

static void add_word(struct script *script, enum mention_kind kind)
{
	mentions_add(script->mentions, kind, script->word.data,
	             script->word.size);
}

static void read_redirection(struct script *script)
{
	size_t length = strspn(script->next, "<>");
	bool reads = script->next[0] == '<';
	bool file = !(reads && length > 1) && script->next[length] != '&';

	script->next += length;
	script->next += *script->next == '&' || *script->next == '|';
	if (read_word(script) && file)
		add_word(script, reads ? MENTION_READ : MENTION_WRITE);
}

static void change_dir(struct script *script)
{
	struct dir *dir = &script->mentions->dir;
	struct buffer path = { 0 };

	if (script->dir.size > MAX_DIR_LENGTH)
		return;
	if (script->word.data[0] != '/' && dir->path)
		buffer_format(&path, "%s/", dir->path);
	buffer_add_text(&path, script->word.data);
	dir_enter(dir, buffer_text(&path));
	buffer_release(&script->dir);
	script->dir = path;
}

static enum expecting expected_after(const char *command)
{
	static const struct {
		const char *name;
		enum expecting then;
	} builtins[] = {
		{ "cd", EXPECT_DIR },       { ".", EXPECT_INPUTS },
		{ ":", EXPECT_INPUTS },     { "[", EXPECT_INPUTS },
		{ "echo", EXPECT_INPUTS },  { "printf", EXPECT_INPUTS },
		{ "test", EXPECT_INPUTS },  { "true", EXPECT_INPUTS },
		{ "for", EXPECT_INPUTS },   { "!", EXPECT_COMMAND },
		{ "{", EXPECT_COMMAND },    { "do", EXPECT_COMMAND },
		{ "else", EXPECT_COMMAND }, { "if", EXPECT_COMMAND },
		{ "then", EXPECT_COMMAND },
	};

	for (size_t i = 0; i < COUNT_OF(builtins); i++) {
		if (text_equal(command, builtins[i].name))
			return builtins[i].then;
	}
	return EXPECT_NOTHING;
}

static void read_argument(struct script *script)
{
	bool literal = read_word(script);

	if (script->expecting == EXPECT_COMMAND)
		script->expecting = expected_after(buffer_text(&script->word));
	else if (literal && script->expecting == EXPECT_INPUTS)
		add_word(script, MENTION_READ);
	else if (literal && script->expecting == EXPECT_DIR)
		change_dir(script);
}

void mentions_add_script(struct mentions *mentions, const char *text)
{
	struct script script = { .mentions = mentions, .next = text };
	struct dir outer = mentions->dir;

	while (*(script.next += strspn(script.next, " \t"))) {
		char first = *script.next;

		if (first == '<' || first == '>') {
			read_redirection(&script);
		} else if (first == '2' && script.next[1] == '>') {
			/* What goes to standard error is no product. */
			script.next += strspn(script.next, "2>&");
			read_word(&script);
		} else if (strchr("\n;&|()", first)) {
			script.expecting = EXPECT_COMMAND;
			script.next++;
		} else {
			read_argument(&script);
		}
	}
	mentions->dir = outer;
	buffer_release(&script.word);
	buffer_release(&script.dir);
}
