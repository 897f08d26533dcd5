#ifndef PT_TESTS_FUZZ_PROFILE_H
#define PT_TESTS_FUZZ_PROFILE_H

/* Takes bytes through an importer, and what it finds on to the totals. */

#include "analysis/totals/phase_totals.h"
#include "fuzz/target.h"
#include "import/log.h"
#include "load/merger.h"
#include "model/nesting.h"

static inline void check_run(const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		assert(phase->name && phase->args && phase->detail);
		assert(phase->thread == NONE ||
		       phase->thread < run->threads.count);
		assert(!known(phase->start_ns) || phase->start_ns >= 0);
		assert(known_or(phase->wall_ns, 0) >= 0);
		assert(phase->wall_ns <= MEASURE_LIMIT);
		assert(phase->self_ns <= phase->wall_ns);
	}

	struct phase_totals totals = phase_totals_by_name(run);
	assert(totals.rows.count <= run->phases.count);
	VECTOR_RELEASE(&totals.rows);
}

static inline void check_profiles(struct profiles *found)
{
	struct merger merger = { 0 };

	FOR_EACH (profile, &found->list) {
		phases_nest(profile->run);
		merger_add_profile(&merger, profile, UNKNOWN);
		profile->run = NULL;
	}
	profiles_release(found);

	struct run *run = merger_finish(&merger);
	if (run)
		check_run(run);
	run_free(run);
}

/* With no `format`, the content decides. */
static inline int fuzz_log(const struct log_format *format, const uint8_t *data,
                           size_t size)
{
	struct input *in = input_open_memory(
		"input", (struct bytes){ (const char *)data, size });
	const struct log_format *formats[] = { format, NULL };
	struct profiles found = { 0 };
	struct error err = { "" };
	enum import_result result = format ? log_load(in, formats, &found, &err)
	                                   : import_profiles(in, &found, &err);

	assert(result == IMPORT_DONE || strstr(err.message, "input: "));
	input_close(in);
	check_profiles(&found);
	return 0;
}

static inline int fuzz_file(const struct file_format *format,
                            const uint8_t *data, size_t size)
{
	if (!format->recognizes((struct bytes){ (const char *)data, size }))
		return -1; /* keeps it out of the corpus */
	return fuzz_log(NULL, data, size);
}

#endif
