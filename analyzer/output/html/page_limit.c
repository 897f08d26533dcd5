/* Keeps the page small enough for a browser, however many phases there are. */

#include "base/sort.h"
#include "output/html/page.h"

#include <string.h>

enum {
	MAX_PHASE_BYTES = 30 * 1000 * 1000,
	BYTES_OF_NUMBERS = 90, /* in a phase's row */
};

/* Too high if phases share their arguments, which the page stores once. */
static int64_t size_in_page(const struct phase *phase)
{
	size_t size = BYTES_OF_NUMBERS;

	for (const char *const *arg = phase->args; *arg; arg++) {
		size += strlen(*arg);
		/* The JSON writer spells `<` in six bytes. */
		for (const char *at = *arg; (at = strchr(at, '<')); at++)
			size += 5;
	}
	return (int64_t)size;
}

int64_t page_shortest_phase_ns(const struct run *run)
{
	VECTOR(struct keyed) drawn = { 0 };
	int64_t size = 0, shortest_ns = 0;

	for (uint32_t id = 0; id < run->phases.count; id++) {
		const struct phase *phase = &run->phases.items[id];

		if (!known(phase->start_ns) || !known(phase->wall_ns))
			continue;
		VECTOR_PUSH(&drawn, (struct keyed){ phase->wall_ns, id });
		size += size_in_page(phase);
	}
	if (size > MAX_PHASE_BYTES)
		sort_by_key(drawn.items, drawn.count);
	for (size_t i = 0; i < drawn.count && size > MAX_PHASE_BYTES; i++) {
		size -= size_in_page(&run->phases.items[drawn.items[i].index]);
		shortest_ns = drawn.items[i].key + 1;
	}
	VECTOR_RELEASE(&drawn);
	return shortest_ns;
}
