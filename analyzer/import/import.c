#include "import/import.h"

#include "import/importer.h"
#include "import/log.h"

enum {
	HEAD_SIZE = 4 << 10
};

static const struct file_format *const binary_formats[] = {
	&ghc_eventlog_format,
	&rustc_self_profile_format,
	NULL,
};

static const struct file_format *const text_formats[] = {
	&chrome_format,
	NULL,
};

/* The first to take a line keeps it, so stricter formats come first. */
static const struct log_format *const log_formats[] = {
	&rustc_time_passes_format,
	&ghc_timings_format,
	&scalac_format,
	&gcc_time_report_format,
	&mold_perf_format,
	&ninja_log_format,
	NULL,
};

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

static const struct file_format *
detect(const struct file_format *const *formats, struct bytes head)
{
	/* How much a peek shows depends on luck, and the format must not. */
	head.size = MIN(head.size, (size_t)HEAD_SIZE);
	while (*formats && !(*formats)->recognizes(head))
		formats++;
	return *formats;
}

enum import_result import_profiles(struct input *in, struct profiles *found,
                                   struct error *err)
{
	struct bytes head;

	if (input_peek(in, HEAD_SIZE, &head, err) < 0)
		return IMPORT_FAILED;

	const struct file_format *format = detect(binary_formats, head);
	if (format)
		return load_file(format, in, found, err);

	if (input_expect_text(in, err) < 0 ||
	    input_peek(in, HEAD_SIZE, &head, err) < 0)
		return IMPORT_FOREIGN;
	format = detect(text_formats, head);
	if (format)
		return load_file(format, in, found, err);
	return log_load(in, log_formats, found, err);
}

void profiles_release(struct profiles *profiles)
{
	FOR_EACH (profile, &profiles->list)
		profile_release(profile);
	VECTOR_RELEASE(&profiles->list);
}
