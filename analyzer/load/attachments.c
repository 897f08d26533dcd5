#include "load/attachments.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "import/import.h"
#include "load/merge_input.h"

struct attachment_import {
	struct run *run;
	struct merge_input trace;
	size_t incomplete;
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

void attachments_import(struct run *run)
{
	if (run->attachments.count == 0)
		return;

	struct attachment_import import = { run, merge_input_of(run), 0 };
	parallel_run(&(struct parallel_jobs){ run->attachments.count, &import,
	                                      parse_attachment, collect,
	                                      discard });
	if (import.incomplete > 0)
		run_note(run,
		         "Phases are missing: %zu of the %zu profiles that "
		         "compilers wrote could not be read to the end.",
		         import.incomplete, run->attachments.count);
	VECTOR_RELEASE(&run->attachments);
}
