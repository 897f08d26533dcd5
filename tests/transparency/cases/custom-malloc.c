// what: A program's own malloc works, and fork, vfork, execv, execl and waitpid never call it.
// build: -fno-builtin
// runs: 8
#include "case.h"

enum {
	HEADER = 16,
	CALLED_MALLOC = 99
};

static _Alignas(HEADER) char arena[8 << 20];
static size_t used;
static volatile int forbidden;

void *malloc(size_t size)
{
	if (forbidden) {
		say("WRONG: malloc called from an async-signal-safe function");
		_exit(CALLED_MALLOC);
	}
	if (size > sizeof arena || used + size + 2 * HEADER > sizeof arena) {
		errno = ENOMEM;
		return NULL;
	}
	char *block = arena + used + HEADER;
	memcpy(block - HEADER, &size, sizeof size);
	used += (size + 2 * HEADER - 1) / HEADER * HEADER;
	return block;
}

// Blocks are never reused, so each starts out zeroed.
void free(void *block)
{
	(void)block;
}

void *calloc(size_t count, size_t size)
{
	return __builtin_mul_overflow(count, size, &size) ? NULL : malloc(size);
}

void *realloc(void *old, size_t size)
{
	size_t old_size;
	void *block = malloc(size);
	if (!old || !block)
		return block;
	memcpy(&old_size, (char *)old - HEADER, sizeof old_size);
	return memcpy(block, old, old_size < size ? old_size : size);
}

int main(void)
{
	char *path = leaf_path();
	forbidden = 1;
	int forked = by_fork(path, ARGV("leaf")),
	    vforked = by_vfork(path, ARGV("leaf"));
	int listed = IN_CHILD(execl(path, "leaf", NULL));
	forbidden = 0;
	CHECK(forked == 0 && vforked == 0 && listed == 0);
	CHECK(leaf_five_ways() == 5);
	return failures;
}
