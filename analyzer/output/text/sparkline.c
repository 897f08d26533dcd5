#include "output/text/sparkline.h"

void add_sparkline(struct buffer *line, const struct screen *screen,
                   const double shares[SPARKLINE_COLUMNS])
{
	static const char *const blocks[] = { "▁", "▂", "▃", "▄",
		                              "▅", "▆", "▇", "█" };
	static const char *const marks[] = { "_", ".", ":", "-",
		                             "=", "+", "*", "#" };
	const char *const *levels = screen->unicode ? blocks : marks;
	const size_t top = COUNT_OF(blocks) - 1;

	for (size_t i = 0; i < SPARKLINE_COLUMNS; i++)
		buffer_add_text(
			line, levels[(size_t)(MIN(shares[i], 1) * (double)top +
		                              0.5)]);
}
