#include "cli/options.h"

#include "base/text.h"
#include "cli/suggest.h"

struct parser {
	const struct command *command;
	void *settings;
	char **next;
	struct error *err;
};

static int check_choice(const struct option *option, const char *value,
                        struct error *err)
{
	struct suggestion suggestion = { .typed = value };

	for (const char *choice = option->value; *choice;) {
		size_t length = strcspn(choice, "|");
		if (strlen(value) == length && !strncmp(value, choice, length))
			return 0;
		suggestion_consider(&suggestion, choice);
		choice += length + (choice[length] == '|');
	}
	return fail(err, "--%s: '%s' is not one of %s%s", option->name, value,
	            option->value, suggestion_text(&suggestion, ""));
}

/* `value` is the text after `--name=` or `-n`, or NULL if there is none. */
static int apply(struct parser *parser, const struct option *option,
                 const char *value)
{
	struct error *err = parser->err;

	if (!option->value && value)
		return fail(err, "--%s takes no value", option->name);
	if (option->value && !value) {
		if (!*parser->next)
			return fail(err, "--%s needs a value: %s", option->name,
			            option->value);
		value = *parser->next++;
	}
	if (option->value && strchr(option->value, '|') &&
	    check_choice(option, value, err) < 0)
		return -1;

	void *field = (char *)parser->settings + option->offset;
	if (option->parse(field, value, err) < 0)
		return fail_within(err, "--%s", option->name);
	return 0;
}

static int parse_long(struct parser *parser, char *name)
{
	char *value = strchr(name, '=');
	if (value)
		*value++ = '\0';

	struct suggestion suggestion = { .typed = name };
	suggestion_consider(&suggestion, "help");
	FOR_EACH_OPTION (option, parser->command) {
		if (text_equal(name, option->name))
			return apply(parser, option, value);
		suggestion_consider(&suggestion, option->name);
	}
	return fail(parser->err, "%s has no option --%s%s",
	            parser->command->name, name,
	            suggestion_text(&suggestion, "--"));
}

static int parse_letters(struct parser *parser, const char *word)
{
	for (const char *letter = word; *letter; letter++) {
		struct suggestion suggestion = { .typed = word };
		const struct option *option = parser->command->options;

		for (; option && option->name && option->letter != *letter;
		     option++)
			suggestion_consider(&suggestion, option->name);
		if (!option || !option->name)
			return fail(parser->err, "%s has no option -%s%s",
			            parser->command->name, word,
			            suggestion_text(&suggestion, "--"));
		if (option->value)
			return apply(parser, option,
			             letter[1] ? letter + 1 : NULL);
		if (apply(parser, option, NULL) < 0)
			return -1;
	}
	return 0;
}

enum parse_outcome options_parse(const struct command *command, char **args,
                                 void *settings, struct operands *operands,
                                 struct error *err)
{
	struct parser parser = { command, settings, args, err };
	bool options_ended = false;
	size_t count = 0;

	while (*parser.next) {
		char *word = *parser.next++;

		if (options_ended || word[0] != '-' || !word[1]) {
			args[count++] = word;
			options_ended |= command->launches;
		} else if (text_equal(word, "--")) {
			options_ended = true;
		} else if (text_equal(word, "--help") ||
		           text_equal(word, "-h")) {
			return PARSE_WANTS_HELP;
		} else if ((word[1] == '-'
		                    ? parse_long(&parser, word + 2)
		                    : parse_letters(&parser, word + 1)) < 0) {
			return PARSE_FAILED;
		}
	}
	args[count] = NULL;
	*operands = (struct operands){ (const char *const *)args, count };
	return PARSE_DONE;
}

struct load_request request_for(struct operands files,
                                const struct role_rules *rules)
{
	static const char *const defaults[] = { DEFAULT_TRACE, NULL };

	return (struct load_request){ .paths = files.count ? files.items
		                                           : defaults,
		                      .count = MAX(files.count, 1),
		                      .rules = rules };
}
