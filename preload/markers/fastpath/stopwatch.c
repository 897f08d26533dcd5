#include "markers/fastpath/stopwatch.h"

#include "markers/phases/readings.h"

enum {
	VALID_TICKS = 1 << 16,
	/* A reading that takes longer was interrupted. */
	MAX_READING_TICKS = 1 << 10,
	MIN_CALIBRATION_NS = 1000 * 1000,
	MAX_TICKS_PER_NS = 8,
};

static uint64_t scale_between(const struct moment *from,
                              const struct moment *to)
{
	uint64_t ticks = to->ticks - from->ticks, ns = to->ns - from->ns;

	if (ns > UINT32_MAX || ticks < ns || ticks > ns * MAX_TICKS_PER_NS)
		return 0;
	return (ns << STOPWATCH_SCALE_BITS) / ticks;
}

uint64_t stopwatch_set(struct stopwatch *watch)
{
	uint64_t before = processor_ticks(), ns = clock_now();
	uint64_t taken = processor_ticks() - before;

	watch->valid_ticks = 0;
	if (taken > MAX_READING_TICKS)
		return ns;
	watch->set = (struct moment){ before + taken / 2, ns };
	if (ns - watch->calibrated.ns >= MIN_CALIBRATION_NS) {
		watch->scale = scale_between(&watch->calibrated, &watch->set);
		watch->calibrated = watch->set;
	}
	if (watch->scale)
		watch->valid_ticks = VALID_TICKS;
	return ns;
}
