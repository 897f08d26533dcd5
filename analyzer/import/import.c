/*
 * Detects a file's format. Binary formats are tried on the raw bytes, then text
 * formats on the decoded text. Any other file is searched as a build log.
 */

#include "import/import.h"

#include "import/importer.h"
#include "import/log.h"

enum {
	HEAD_SIZE = 4 << 10
};

/* clang-format off */
/* Each name is a `const struct` that a file in formats/ defines. */
#define FILE_FORMATS(X) \
	X(ghc_eventlog_format) \
	X(rustc_self_profile_format) \
	X(chrome_format)

/* The first format to recognize a line gets it, so stricter ones go first. */
#define LOG_FORMATS(X) \
	X(rustc_time_passes_format) \
	X(ghc_timings_format) \
	X(scalac_format) \
	X(gcc_time_report_format) \
	X(mold_perf_format) \
	X(ld_stats_format) \
	X(ninja_log_format)
/* clang-format on */

#define DECLARE_FILE(format) extern const struct file_format format;
#define DECLARE_LOG(format) extern const struct log_format format;
#define LIST(format) &(format),

FILE_FORMATS(DECLARE_FILE)
LOG_FORMATS(DECLARE_LOG)

static const struct file_format *const file_formats[] = { FILE_FORMATS(LIST)
	                                                          NULL };
static const struct log_format *const log_formats[] = { LOG_FORMATS(LIST)
	                                                        NULL };

static enum import_result load_file(const struct file_format *format,
                                    struct input *in, struct profiles *found,
                                    struct error *err)
{
	struct profile profile = profile_new(input_name(in), format->tools);
	enum import_result result = format->load(in, &profile, err);

	if (input_cut_short(in))
		profile_warn_cut(&profile, in);
	if (result == IMPORT_DONE && profile.warning &&
	    profile_is_empty(&profile))
		result = fail(err, "%s, before any phase", profile.warning);
	if (result == IMPORT_DONE)
		VECTOR_PUSH(&found->list, profile);
	else
		profile_release(&profile);
	return result;
}

static const struct file_format *detect(struct bytes head, bool binary)
{
	/* A peek may return more. The format must not depend on how much. */
	head.size = MIN(head.size, (size_t)HEAD_SIZE);
	for (size_t i = 0; file_formats[i]; i++) {
		if (file_formats[i]->binary == binary &&
		    file_formats[i]->recognizes(head))
			return file_formats[i];
	}
	return NULL;
}

enum import_result import_profiles(struct input *in, struct profiles *found,
                                   struct error *err)
{
	struct bytes head;

	if (input_peek(in, HEAD_SIZE, &head, err) < 0)
		return IMPORT_FAILED;

	const struct file_format *format = detect(head, true);
	if (!format) {
		if (input_expect_text(in, err) < 0 ||
		    input_peek(in, HEAD_SIZE, &head, err) < 0)
			return IMPORT_FOREIGN;
		format = detect(head, false);
	}
	return format ? load_file(format, in, found, err)
	              : log_load(in, log_formats, found, err);
}

void profiles_release(struct profiles *profiles)
{
	FOR_EACH (profile, &profiles->list)
		profile_release(profile);
	VECTOR_RELEASE(&profiles->list);
}
