#include "model/classify/interpreters.h"

#include "model/classify/syntax/syntax.h"

#include <stdio.h>

/* Letters can be bundled, as in `perl -ne`. Words are parted by spaces. */
static const struct interpreter {
	const char *names;
	const char
		*no_script; /* letters that give code, or read it from stdin */
	const char *valued; /* take the rest of the word, or else the next */
	const char *joined; /* take only the rest of the word */
	const char *no_script_words;
	const char *valued_words;
} interpreters[] = {
	{ "python pypy", "cm", "WXQ", "", "", "--check-hash-based-pycs --jit" },
	{ "perl", "eE", "I", "CDFMVdimx", "", "" },
	{ "ruby", "e", "CEIXr", "FKWix", "",
	  "--enable --disable --encoding --external-encoding "
	  "--internal-encoding --backtrace-limit --crash-report --dump" },
	{ "node", "ep", "Cr", "", "--eval --print --run",
	  "--allow-fs-read --allow-fs-write --build-snapshot-config "
	  "--conditions --cpu-prof-dir --cpu-prof-interval --cpu-prof-name "
	  "--diagnostic-dir --disable-proto --disable-warning "
	  "--dns-result-order --env-file --env-file-if-exists "
	  "--experimental-default-type --experimental-loader "
	  "--experimental-policy --experimental-sea-config --heap-prof-dir "
	  "--heap-prof-interval --heap-prof-name "
	  "--heapsnapshot-near-heap-limit --heapsnapshot-signal --icu-data-dir "
	  "--import --input-type --inspect-port --inspect-publish-uid --loader "
	  "--max-http-header-size --openssl-config --policy-integrity "
	  "--redirect-warnings --report-dir --report-directory "
	  "--report-filename --report-signal --require --secure-heap "
	  "--secure-heap-min --snapshot-blob --test-concurrency "
	  "--test-name-pattern --test-reporter --test-reporter-destination "
	  "--test-shard --test-timeout --title --tls-cipher-list --tls-keylog "
	  "--trace-event-categories --trace-event-file-pattern "
	  "--unhandled-rejections --use-largepages --v8-pool-size "
	  "--watch-path" },
	{ "lua", "", "el", "", "", "" },
	{ "php", "BERSar", "cdtz", "",
	  "--run --process-begin --process-code --process-end --server",
	  "--define --php-ini --docroot --zend-extension" },
	/* After any other option, tclsh reads stdin. */
	{ "tclsh", NULL, "", "", "", "-encoding" },
	{ "fish", "c", "Cdfop", "", "--command",
	  "--init-command --debug --debug-output --features --profile" },
};

static const struct interpreter shell = {
	"sh", "cs", "", "", "", "--rcfile --init-file --emulate",
};

enum option_effect {
	STANDS_ALONE,
	TAKES_NEXT_WORD,
	REPLACES_SCRIPT,
};

static const struct interpreter *interpreter_named(struct tool_name name)
{
	char text[16];

	snprintf(text, sizeof text, "%.*s", (int)name.length, name.text);
	for (size_t i = 0; i < COUNT_OF(interpreters); i++) {
		if (is_among(text, interpreters[i].names))
			return &interpreters[i];
	}
	return &shell;
}

static enum option_effect effect_of_letters(const struct interpreter *syntax,
                                            const char *letters)
{
	for (const char *at = letters; *at && !strchr(syntax->joined, *at);
	     at++) {
		if (strchr(syntax->no_script, *at))
			return REPLACES_SCRIPT;
		if (strchr(syntax->valued, *at))
			return at[1] ? STANDS_ALONE : TAKES_NEXT_WORD;
	}
	/* A shell's -o takes the next word from anywhere in a bundle. */
	return syntax == &shell && strpbrk(letters, "oO") ? TAKES_NEXT_WORD
	                                                  : STANDS_ALONE;
}

static enum option_effect effect_of(const struct interpreter *syntax,
                                    const char *option)
{
	char name[32];

	if (is_among(option, syntax->valued_words))
		return TAKES_NEXT_WORD;
	if (!syntax->no_script || (!option[1] && syntax != &shell))
		return REPLACES_SCRIPT;
	if (option[1] != '-')
		return effect_of_letters(syntax, option + 1);

	snprintf(name, sizeof name, "%.*s", (int)strcspn(option, "="), option);
	return is_among(name, syntax->no_script_words) ? REPLACES_SCRIPT
	                                               : STANDS_ALONE;
}

const char *const *script_operand(struct tool_name interpreter,
                                  const char *const *args)
{
	for (; *args && (**args == '-' || **args == '+'); args++) {
		enum option_effect effect =
			effect_of(interpreter_named(interpreter), *args);

		if (effect == REPLACES_SCRIPT)
			return NULL;
		if (effect == TAKES_NEXT_WORD && args[1])
			args++;
	}
	return *args && **args ? args : NULL;
}
