#include "load/attachments.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "import/import.h"
#include "load/piece.h"

struct opening {
	struct run *run;
	struct piece trace;
	size_t incomplete;
};

static void *open_attachment(size_t job, void *context)
{
	const struct opening *opening = context;
	const struct attachment *attachment =
		&opening->run->attachments.items[job];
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

static void graft(struct opening *opening, struct run *from, uint32_t process)
{
	struct run *run = opening->run;
	struct piece piece = piece_of(from);

	piece.part = run_append(run, from);
	piece_place(run, &piece, &opening->trace, process);
}

static bool collect(size_t job, void *result, void *context)
{
	struct opening *opening = context;
	struct profiles *found = result;
	uint32_t process = opening->run->attachments.items[job].process;
	bool whole = found->list.count > 0;

	FOR_EACH (profile, &found->list) {
		whole = whole && !profile->warning;
		if (process == NONE)
			continue;
		graft(opening, profile->run, process);
		profile->run = NULL;
	}
	opening->incomplete += !whole;
	discard(found);
	return true;
}

void attachments_import(struct run *run)
{
	if (run->attachments.count == 0)
		return;

	struct opening opening = { run, piece_of(run), 0 };
	parallel_run(&(struct parallel_jobs){ run->attachments.count, &opening,
	                                      open_attachment, collect,
	                                      discard });
	if (opening.incomplete > 0)
		run_note(run,
		         "Phases are missing: %zu of the %zu profiles that "
		         "compilers wrote could not be read to the end.",
		         opening.incomplete, run->attachments.count);
	VECTOR_RELEASE(&run->attachments);
}
