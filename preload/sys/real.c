#include "sys/real.h"

/* Arrays rather than pointers, which would each need a relocation. */
#define AS_STRING(name) #name,
static const char names[][sizeof "posix_spawnp"] = { WRAPPED_FUNCTIONS(
	AS_STRING) };

/* Threads that race here store the same values. */
static void *_Atomic addresses[REAL_COUNT];
static _Atomic bool found_all;

void *real_address(enum real_function function)
{
	if (!addresses[function])
		addresses[function] =
			symbol_after_us(names[function], DEFAULT_VERSION);
	return addresses[function];
}

void real_find_all(void)
{
	if (found_all)
		return;
	for (enum real_function each = 0; each < REAL_COUNT; each++)
		real_address(each);
	found_all = true;
}
