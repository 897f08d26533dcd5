#include "output/text/words.h"

#include "output/text/escape.h"

void add_fitted(struct buffer *text, const char *raw, int columns)
{
	struct buffer escaped = { 0 };

	add_escaped(&escaped, raw);
	add_shortened(text, buffer_text(&escaped), columns);
	buffer_release(&escaped);
}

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
