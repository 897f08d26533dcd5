#include "output/text/sparkline.h"

const char *sparkline_mark(const struct screen *screen, double share)
{
	static const char *const blocks[] = { "▁", "▂", "▃", "▄",
		                              "▅", "▆", "▇", "█" };
	static const char *const marks[] = { "_", ".", ":", "-",
		                             "=", "+", "*", "#" };
	const char *const *levels = screen->unicode ? blocks : marks;
	const size_t top = COUNT_OF(blocks) - 1;

	return levels[(size_t)(MIN(share, 1) * (double)top + 0.5)];
}

void add_sparkline(struct buffer *line, const struct screen *screen,
                   const double shares[SPARKLINE_COLUMNS])
{
	for (size_t i = 0; i < SPARKLINE_COLUMNS; i++)
		buffer_add_text(line, sparkline_mark(screen, shares[i]));
}
