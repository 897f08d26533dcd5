#include "sys/startup.h"

#include "format/record.h"
#include "sys/symbols.h"

#include <sys/auxv.h>
#include <unistd.h>

/* The kernel allows less than this for the strings and their pointers. */
enum {
	MAX_STARTUP_STACK = 8 << 20
};

struct startup startup;

/* The stack holds argc, argv, NULL, envp, NULL; higher up, the random bytes. */
static char **find_argv(uintptr_t random_bytes)
{
	if (random_bytes - (uintptr_t)environ < MAX_STARTUP_STACK &&
	    !environ[-1]) {
		char **argv = environ - 1;
		for (uintptr_t count = 0; (uintptr_t)argv[-1] != count; count++)
			argv--;
		return argv;
	}

	/* An earlier constructor has replaced `environ`. */
	char ***stack_end = symbol_anywhere("__libc_stack_end");
	return stack_end && *stack_end ? *stack_end + 1 : NULL;
}

/* AT_RANDOM also seeds the stack protector, so it is hashed before use. */
static uint64_t random_number(uintptr_t random_bytes)
{
	uint64_t halves[2] = { random_bytes, 0 };

	if (random_bytes)
		__builtin_memcpy(halves, (void *)random_bytes, sizeof halves);
	return pt_mix(pt_mix(0, halves[0]), halves[1]);
}

void startup_read(void)
{
	static char *nothing[1];
	uintptr_t random_bytes = getauxval(AT_RANDOM);
	const char *invoked = (const char *)getauxval(AT_EXECFN);
	char **argv = find_argv(random_bytes);

	startup = (struct startup){
		.argv = argv ? argv : nothing,
		.envp = argv      ? argv + (uintptr_t)argv[-1] + 1
		        : environ ? environ
		                  : nothing,
		.invoked = invoked ? invoked : "",
		.random = random_number(random_bytes),
		.page_size = getauxval(AT_PAGESZ),
	};
}
