/* phasetrace relink: runs a recorded link again under each linker. */

#include "base/text.h"
#include "cli/compare/comparing.h"
#include "cli/compare/turns.h"
#include "cli/relink/link_words.h"
#include "cli/relink/recorded_link.h"
#include "cli/run/summary.h"
#include "output/text/shell_word.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#define USUAL_LINKERS "bfd,gold,lld,mold"

enum {
	/* A longer command goes in a response file. */
	LONGEST_COMMAND = 100000,
	OPEN_DIRS = 16,
};

struct relink_settings {
	struct comparing common;
	const char *with;
	const char *link;
	int64_t repeat;
	bool quiet;
};

#define FIELD(name) offsetof(struct relink_settings, name)

static const struct option options[] = {
	{ "link", 0, "OUTPUT", option_text, FIELD(link),
	  "take the link that wrote OUTPUT, not the longest" },
	{ "with", 0, "LINKER,...", option_text, FIELD(with),
	  "try these values of -fuse-ld=, not all that are installed" },
	{ "repeat", 0, "N", option_positive, FIELD(repeat),
	  "run each N times, not 10 to 50 as the noise requires" },
	FORMAT_OPTIONS,
	{ "quiet", 'q', NULL, option_flag, FIELD(quiet), "show no progress" },
	{ 0 },
};

struct relinker {
	const struct relink_settings *settings;
	struct recorded_link link;
	struct link_words words;
	VECTOR(const char *)
	linkers;   /* the recorded one first; ends with NULL */
	char *dir; /* temporary */
	struct turns turns;
};

#define FORMAT(relinker, ...)                                                  \
	pool_format(&(relinker)->turns.strings, __VA_ARGS__)

/* A driver looks beside itself, and then in PATH. */
static bool is_installed(struct relinker *relinker, const char *linker)
{
	const char *exe = relinker->link.command->exe;
	const char *dirs =
		FORMAT(relinker, "%.*s:%s", (int)(path_name(exe) - exe), exe,
	               getenv("PATH") ?: "/usr/bin");

	do {
		int length = (int)strcspn(dirs, ":");

		if (access(FORMAT(relinker, "%.*s/ld.%s", length, dirs, linker),
		           X_OK) == 0)
			return true;
		dirs += length;
	} while (*dirs++);
	return false;
}

static void add_linker(struct relinker *relinker, const char *name)
{
	FOR_EACH (linker, &relinker->linkers) {
		if (text_equal(*linker, name))
			return;
	}
	VECTOR_PUSH(&relinker->linkers, name);
}

static int list_linkers(struct relinker *relinker, struct error *err)
{
	const char *with = relinker->settings->with;
	const char *list = with ?: USUAL_LINKERS;

	add_linker(relinker,
	           relinker->link.linker ?: relinker->link.command->tool);
	do {
		size_t length = strcspn(list, ",");
		const char *name = pool_intern_bytes(&relinker->turns.strings,
		                                     list, length);

		if (length == 0)
			return fail(
				err,
				"--with needs names, as in --with lld,mold");
		if (with || is_installed(relinker, name))
			add_linker(relinker, name);
		list += length;
	} while (*list++);
	VECTOR_PUSH(&relinker->linkers, NULL);
	return 0;
}

static const char *side_dir(struct relinker *relinker, size_t side)
{
	return FORMAT(relinker, "%s/%zu", relinker->dir, side + 1);
}

static const char *side_output(struct relinker *relinker, size_t side)
{
	return FORMAT(relinker, "%s/%s", side_dir(relinker, side),
	              path_name(relinker->link.output));
}

static const char **command_for(struct relinker *relinker, size_t side)
{
	const struct process *command = relinker->link.command;
	const struct link_words *words = &relinker->words;
	struct link_rewrite rewrite = {
		/* The name matters: clang++ and ld.lld are symbolic links. */
		.program = command->invoked ?: command->exe,
		.linker = relinker->linkers.items[side],
		.dir = side_dir(relinker, side),
		.output = side_output(relinker, side),
	};

	if (side == 0 &&
	    (!relinker->link.linker || link_words_choose_linker(words)))
		rewrite.linker = NULL;
	else if (side > 0 && !words->by_driver)
		rewrite.program =
			strchr(rewrite.linker, '/')
				? rewrite.linker
				: FORMAT(relinker, "ld.%s", rewrite.linker);
	return link_words_rewrite(words, rewrite);
}

static void show_command(const struct relinker *relinker,
                         const char *const *argv)
{
	struct buffer line = { 0 };

	buffer_add_text(&line, "cd ");
	shell_word_add(&line, relinker->link.command->cwd);
	buffer_add_text(&line, " && ");
	shell_words_add(&line, argv);
	fprintf(stderr, "Running this with each linker:\n\n    %s\n\n",
	        buffer_text(&line));
	buffer_release(&line);
}

/* Moves the arguments of a command that is too long into a response file. */
static int shorten(struct relinker *relinker, size_t side, const char **argv,
                   struct error *err)
{
	size_t size = 0;

	for (const char **arg = argv; *arg; arg++)
		size += strlen(*arg) + 1;
	if (size <= LONGEST_COMMAND)
		return 0;

	const char *word =
		FORMAT(relinker, "@%s.arguments", side_dir(relinker, side));
	FILE *file = fopen(word + 1, "wxe");
	if (!file)
		return fail_errno(err, "cannot write %s", word + 1);
	for (const char **arg = argv + 1; *arg; arg++) {
		fputc('"', file);
		for (const char *at = *arg; *at; at++)
			fprintf(file, "%s%c", strchr("\"\\", *at) ? "\\" : "",
			        *at);
		fputs("\"\n", file);
	}
	argv[1] = word;
	argv[2] = NULL;
	return fclose(file) == 0 ? 0
	                         : fail_errno(err, "cannot write %s", word + 1);
}

static int add_turns(struct relinker *relinker, struct error *err)
{
	for (size_t side = 0; relinker->linkers.items[side]; side++) {
		const char **argv = command_for(relinker, side);
		const char *dir = side_dir(relinker, side);

		if (side == 0)
			show_command(relinker, argv);
		if (mkdir(dir, 0700) < 0)
			return fail_errno(err, "cannot make %s", dir);
		if (shorten(relinker, side, argv, err) < 0)
			return -1;
		turns_add(&relinker->turns, relinker->linkers.items[side], argv,
		          NULL, FORMAT(relinker, "%s.data", dir));
	}
	return 0;
}

static void recommend(struct relinker *relinker, struct diff_view *view)
{
	const struct side *fastest = sides_fastest(view->sides);

	if (!fastest)
		return;
	view->flag =
		FORMAT(relinker,
	               relinker->words.by_driver ? "-fuse-ld=%s" : "LD=ld.%s",
	               fastest->name);
	view->remark = FORMAT(relinker, "To use it, link %s with %s",
	                      relinker->link.output, view->flag);
}

static int report(struct relinker *relinker, struct error *err)
{
	struct sides *sides = &relinker->turns.sides;
	struct diff_view view = { .sides = sides,
		                  .layout = LAYOUT_LINKS,
		                  .unsettled = relinker->turns.unsettled };
	struct stat file;

	if (!sides_baseline(sides))
		return fail(err, "every linker failed; %s: %s",
		            sides->list.items[0].name,
		            sides->list.items[0].failure);
	for (size_t side = 0; side < sides->list.count; side++) {
		if (has_runs(&sides->list.items[side]) &&
		    stat(side_output(relinker, side), &file) == 0)
			sides->list.items[side].output_bytes = file.st_size;
	}
	recommend(relinker, &view);
	return comparing_finish(&relinker->settings->common, view, err);
}

static int remove_entry(const char *path, const struct stat *file, int type,
                        struct FTW *walk)
{
	(void)file, (void)type, (void)walk;
	remove(path);
	return 0;
}

/* Call it before leaving the directory that TMPDIR may be relative to. */
static char *make_temporary_dir(struct error *err)
{
	const char *parent = getenv("TMPDIR");
	char path[PATH_MAX];

	snprintf(path, sizeof path, "%s/phasetrace-relink-XXXXXX",
	         parent && *parent ? parent : "/tmp");

	char *dir = mkdtemp(path) ? realpath(path, NULL) : NULL;
	if (!dir)
		fail_errno(err, "cannot make %s", path);
	return dir;
}

static int find_inputs(struct relinker *relinker, struct error *err)
{
	const struct process *command = relinker->link.command;

	if (chdir(command->cwd) < 0)
		return fail_errno(err, "cannot enter %s", command->cwd);
	relinker->words = link_words_of(command, &relinker->turns.strings);
	if (relinker->words.unread)
		return fail(err, "cannot read the response file %s",
		            relinker->words.unread);
	return recorded_link_check_inputs(&relinker->link, err);
}

static int relink(struct relinker *relinker, struct error *err)
{
	if (find_inputs(relinker, err) < 0) {
		run_say("the inputs of %s are gone: %s", relinker->link.output,
		        err->message);
		print_compare_command(&relinker->link, relinker->linkers.items);
		return EXIT_ERROR;
	}
	relinker->turns.temporary_dir = relinker->dir;
	if (add_turns(relinker, err) < 0 ||
	    turns_run(&relinker->turns, err) < 0)
		return -1;
	return report(relinker, err);
}

static int run_relink(void *data, struct operands files, struct error *err)
{
	const struct relink_settings *settings = data;
	struct relinker relinker = {
		.settings = settings,
		.turns = { .warmups = 1,
		           .rounds = settings->repeat,
		           .gate = &settings->common.gate,
		           .quiet = settings->quiet,
		           .survives_failure = true },
	};
	int status = -1;

	if (files.count > 1)
		return fail(err, "relink takes one trace");
	if (comparing_check(&settings->common, err) == 0 &&
	    recorded_link_load(&relinker.link,
	                       files.count ? *files.items : DEFAULT_TRACE,
	                       settings->link, err) == 0 &&
	    list_linkers(&relinker, err) == 0)
		relinker.dir = make_temporary_dir(err);
	if (relinker.dir) {
		status = relink(&relinker, err);
		nftw(relinker.dir, remove_entry, OPEN_DIRS,
		     FTW_DEPTH | FTW_PHYS);
	}
	free(relinker.dir);
	VECTOR_RELEASE(&relinker.words.list);
	VECTOR_RELEASE(&relinker.linkers);
	run_free(relinker.link.run);
	turns_finish(&relinker.turns);
	return status;
}

const struct command command_relink = {
	.name = "relink",
	.operands = "[FILE]",
	.summary = "run a recorded link again under each linker",
	.details = "The outputs go to a temporary directory. FILE, by "
		   "default " DEFAULT_TRACE ",\n"
		   "must be a trace that you recorded on this host.",
	.options = options,
	.defaults = &(struct relink_settings){ .common.gate.limit = -1 },
	.settings_size = sizeof(struct relink_settings),
	.run = run_relink,
};
