#include "output/text/distinct.h"

#include "base/escape.h"
#include "base/macros.h"
#include "base/text.h"

#include <stdint.h>

/* The offset at which two texts differ, or SIZE_MAX if they are equal. */
static size_t first_difference(const char *a, const char *b)
{
	size_t same = 0;

	while (a[same] && a[same] == b[same])
		same++;
	return a[same] == b[same] ? SIZE_MAX : same;
}

void add_distinct(struct buffer *into, const char *name, int columns,
                  const char *const *names, size_t count)
{
	struct buffer own = { 0 }, own_short = { 0 };
	struct buffer other = { 0 }, other_short = { 0 };
	size_t first = SIZE_MAX, last = 0;

	add_escaped(&own, name);
	add_shortened(&own_short, buffer_text(&own), columns);
	if (count > MAX_DISTINCT_NAMES ||
	    escaped_width(buffer_text(&own)) <= columns)
		count = 0;
	for (size_t i = 0; i < count; i++) {
		buffer_truncate(&other, 0);
		buffer_truncate(&other_short, 0);
		add_escaped(&other, names[i]);
		add_shortened(&other_short, buffer_text(&other), columns);

		size_t at = first_difference(own.data, buffer_text(&other));
		if (at != SIZE_MAX && text_equal(buffer_text(&own_short),
		                                 buffer_text(&other_short))) {
			first = MIN(first, at);
			last = MAX(last, at);
		}
	}
	if (first <= last)
		add_shortened_around(into, own.data, columns, first, last);
	else
		buffer_add_text(into, buffer_text(&own_short));
	buffer_release(&own);
	buffer_release(&own_short);
	buffer_release(&other);
	buffer_release(&other_short);
}
