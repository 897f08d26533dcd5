#include "load/attachments.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "import/import.h"
#include "load/merge_input.h"
#include "load/source_phases.h"
#include "load/template_places.h"
#include "model/nesting.h"
#include "model/short_phases.h"
#include "trace/phases/symbols.h"

#include <zstd.h>

/* About a million phases. A larger build keeps only so many of its longest. */
#define KEPT_JSON_BYTES 2e8

struct attachment_import {
	struct run *run;
	struct merge_input trace;
	size_t incomplete;
	double kept_share; /* of each profile's phases */
	/* The processes that recorded more includes than their profiles have.
	 */
	struct map has_includes;
};

static void *parse_attachment(size_t job, void *context)
{
	const struct attachment_import *import = context;
	const struct attachment *attachment =
		&import->run->attachments.items[job];
	struct input *in = input_open_memory(
		"attachment",
		(struct bytes){ attachment->data, attachment->size });
	struct profiles *found = ALLOCATE(struct profiles, 1);
	struct error ignored;

	import_profiles(in, found, &ignored);
	input_close(in);
	FOR_EACH (profile, &found->list) {
		phases_demangle(profile->run);
		if (map_get(&import->has_includes, attachment->process) == NONE)
			includes_from_phases(profile->run);
		if (import->kept_share < 1) {
			phases_nest(profile->run);
			phases_sum_short(profile->run, import->kept_share);
		}
	}
	return found;
}

static void discard(void *found)
{
	profiles_release(found);
	free(found);
}

static bool collect(size_t job, void *result, void *context)
{
	struct attachment_import *import = context;
	struct profiles *found = result;
	uint32_t process = import->run->attachments.items[job].process;
	bool complete = found->list.count > 0;

	FOR_EACH (profile, &found->list) {
		complete = complete && !profile->warning;
		if (process == NONE)
			continue;

		struct merge_input input = merge_input_of(profile->run);
		input.part = run_append(import->run, profile->run);
		attach_profile(import->run, &input, &import->trace, process);
		profile->run = NULL;
	}
	import->incomplete += !complete;
	discard(found);
	return true;
}

static double json_bytes(const struct run *run)
{
	double total = 0;

	FOR_EACH (attachment, &run->attachments) {
		unsigned long long size = ZSTD_getFrameContentSize(
			attachment->data, attachment->size);

		total += (double)(size <= UINT32_MAX ? size : attachment->size);
	}
	return total;
}

void attachments_import(struct run *run, bool totals_suffice)
{
	if (run->attachments.count == 0)
		return;

	struct attachment_import import = {
		.run = run,
		.trace = merge_input_of(run),
		.kept_share = totals_suffice ? KEPT_JSON_BYTES /
		                                       MAX(json_bytes(run), 1)
		                             : 1,
	};
	FOR_EACH (include, &run->includes)
		map_put(&import.has_includes, include->process, 0);
	parallel_run(&(struct parallel_jobs){ run->attachments.count, &import,
	                                      parse_attachment, collect,
	                                      discard });
	if (import.incomplete > 0)
		run_note(run,
		         "Phases are missing: %zu of the %zu profiles that "
		         "compilers wrote could not be read to the end.",
		         import.incomplete, run->attachments.count);
	template_places_apply(run);
	map_release(&import.has_includes);
	VECTOR_RELEASE(&run->attachments);
}
