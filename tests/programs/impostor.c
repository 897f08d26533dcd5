/* Has functions that presets hook, but none of the structures that they read.
 */

#include <stddef.h>

#define NAMED(symbol) __asm__(symbol) __attribute__((noinline))

int execute_one_pass(void *pass) NAMED("_Z16execute_one_passP8opt_pass");
void *make_pass(void *context) NAMED("_Z16make_pass_expandPN3gcc7contextE");
int runtime_main(void *config) NAMED("hs_main");

int execute_one_pass(void *pass)
{
	return pass ? 0 : 3;
}

void *make_pass(void *context)
{
	static size_t pass[] = { 1, 2, 3, 4 };

	return context ? NULL : pass;
}

int runtime_main(void *config)
{
	return config ? 0 : 4;
}

int main(void)
{
	return execute_one_pass(NULL) + runtime_main(NULL);
}
