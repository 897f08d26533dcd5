#include "unit/unit.h"

#include "base/heap.h"

enum {
	COUNT = 30
};

/* Keys are few, so that many are equal. The stable sort is the truth. */
static void top_keeps_the_largest_keys_and_then_the_lowest_indices(void **state)
{
	uint64_t seed = 0;

	(void)state;
	for (size_t limit = 0; limit <= COUNT + 1; limit++) {
		struct keyed all[COUNT];
		struct heap top = { 0 };

		for (uint32_t i = 0; i < COUNT; i++) {
			int64_t key = (int64_t)random_below(&seed, 8);

			all[i] = (struct keyed){ -key, i };
			top_push(&top, limit, key, i);
		}
		sort_by_key(all, COUNT);
		top_sort(&top);
		assert_int_equal(top.count, limit < COUNT ? limit : COUNT);
		for (size_t i = 0; i < top.count; i++) {
			assert_int_equal(top.items[i].key, -all[i].key);
			assert_int_equal(top.items[i].index, all[i].index);
		}
		VECTOR_RELEASE(&top);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			top_keeps_the_largest_keys_and_then_the_lowest_indices),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
