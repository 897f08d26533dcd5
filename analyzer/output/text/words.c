#include "output/text/words.h"

const char *marker_status_name(enum marker_status status)
{
	static const char *const names[] = {
		[MARKER_UNMATCHED] = "unmatched",
		[MARKER_REFUSED] = "refused",
		[MARKER_NEVER_CALLED] = "never-called",
		[MARKER_FIRED] = "fired",
	};
	return names[status];
}
