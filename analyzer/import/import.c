#include "import/import.h"

enum import_result import_profiles(struct input *in, struct profiles *found,
                                   struct error *err)
{
	(void)found;
	fail(err, "%s: not a trace", input_name(in));
	return IMPORT_FOREIGN;
}

void profiles_release(struct profiles *profiles)
{
	FOR_EACH (profile, &profiles->list)
		run_free(profile->run);
	VECTOR_RELEASE(&profiles->list);
}
