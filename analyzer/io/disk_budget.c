#include "io/disk_budget.h"

#include <stdatomic.h>

enum {
	BASE_BYTES = 256 << 20,
	BYTES_PER_PROCESS = 256 << 10,
};

static _Atomic uint64_t bytes_left = BASE_BYTES;

void disk_budget_add_processes(size_t count)
{
	bytes_left += (uint64_t)count * BYTES_PER_PROCESS;
}

bool disk_budget_take(uint64_t bytes)
{
	uint64_t left = bytes_left;

	while (left >= bytes) {
		if (atomic_compare_exchange_weak(&bytes_left, &left,
		                                 left - bytes))
			return true;
	}
	return false;
}
