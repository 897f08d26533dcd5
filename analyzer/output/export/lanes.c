#include "output/export/lanes.h"

uint32_t lanes_take(struct lanes *lanes, int64_t start_ns, int64_t end_ns)
{
	while (heap_due(&lanes->busy, start_ns))
		heap_push(&lanes->free, 0, heap_pop(&lanes->busy).index);

	uint32_t lane = lanes->free.count > 0 ? heap_pop(&lanes->free).index
	                                      : lanes->count++;
	heap_push(&lanes->busy, end_ns, lane);
	return lane;
}

void lanes_release(struct lanes *lanes)
{
	VECTOR_RELEASE(&lanes->busy);
	VECTOR_RELEASE(&lanes->free);
}
