#include "markers/hook/code_memory.h"

#include "markers/base/arena.h"
#include "sys/kernel.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
	CHUNK_SIZE = 64 << 10,
	/* Half a jump's range. The other half is for the object's own size. */
	NEAR = 1 << (JUMP_RANGE_BITS - 1),
	FINE_STEPS = 64,
	COARSE_STEP = NEAR / 1024,
};

struct chunk {
	struct chunk *next;
	uintptr_t start;
	size_t used;
};

struct writable {
	uintptr_t start;
	size_t size;
	int protection;
};

static struct arena arena;
static struct chunk *chunks;
static struct writable writable_chunk, writable_code;

static void protect(struct writable *range)
{
	if (range->size)
		SYSCALL(SYS_mprotect, range->start, range->size,
		        range->protection);
	range->size = 0;
}

static bool unprotect(struct writable *range, uintptr_t start, size_t size,
                      int protection)
{
	size_t offset = start % (size_t)getpagesize();

	if (range->start == start - offset && range->size == size + offset)
		return true;
	protect(range);
	if (SYSCALL(SYS_mprotect, start - offset, size + offset,
	            PROT_READ | PROT_WRITE | PROT_EXEC) < 0)
		return false;
	*range = (struct writable){ start - offset, size + offset, protection };
	return true;
}

bool code_unprotect(uintptr_t start, size_t size, int protection)
{
	return unprotect(&writable_code, start, size, protection);
}

void code_protect(void)
{
	protect(&writable_code);
	protect(&writable_chunk);
}

static bool is_near(uintptr_t a, uintptr_t b)
{
	return (a > b ? a - b : b - a) < NEAR;
}

/* If the hinted address is taken, the kernel picks another, maybe too far. */
static uintptr_t map_at(uintptr_t hint, uintptr_t address)
{
	long start = SYSCALL(SYS_mmap, hint, CHUNK_SIZE, PROT_READ | PROT_EXEC,
	                     MAP_PRIVATE | MAP_ANONYMOUS, -1);

	if (start < 0)
		return 0;
	if (is_near((uintptr_t)start, address))
		return (uintptr_t)start;
	SYSCALL(SYS_munmap, start, CHUNK_SIZE);
	return 0;
}

/* Looks below first, and then from far above: a program's heap grows up. */
static uintptr_t map_near(uintptr_t address)
{
	uintptr_t origin = address & -(uintptr_t)CHUNK_SIZE;
	uintptr_t start = map_at(0, address);
	uintptr_t distance = CHUNK_SIZE;

	while (!start && distance < NEAR && distance < origin) {
		start = map_at(origin - distance, address);
		distance += origin - distance > COARSE_STEP &&
		                            distance >= FINE_STEPS * CHUNK_SIZE
		                    ? COARSE_STEP
		                    : CHUNK_SIZE;
	}
	for (distance = NEAR - CHUNK_SIZE; !start && distance > COARSE_STEP;
	     distance -= COARSE_STEP)
		start = map_at(origin + distance, address);
	return start;
}

static struct chunk *chunk_near(uintptr_t address)
{
	struct chunk *chunk = chunks;

	for (; chunk; chunk = chunk->next) {
		if (chunk->used + CODE_SLOT_SIZE <= CHUNK_SIZE &&
		    is_near(chunk->start, address))
			return chunk;
	}
	chunk = arena_alloc(&arena, sizeof *chunk);
	if (!chunk || !(chunk->start = map_near(address)))
		return NULL;
	chunk->next = chunks;
	return chunks = chunk;
}

uint8_t *code_slot_near(uintptr_t address)
{
	struct chunk *chunk = chunk_near(address);

	if (!chunk || !unprotect(&writable_chunk, chunk->start, CHUNK_SIZE,
	                         PROT_READ | PROT_EXEC))
		return NULL;
	return (uint8_t *)(chunk->start + chunk->used);
}

void code_slot_keep(uint8_t *slot)
{
	for (struct chunk *chunk = chunks; chunk; chunk = chunk->next) {
		if (chunk->start + chunk->used == (uintptr_t)slot &&
		    chunk->used + CODE_SLOT_SIZE <= CHUNK_SIZE) {
			chunk->used += CODE_SLOT_SIZE;
			break;
		}
	}
	__builtin___clear_cache((char *)slot, (char *)slot + CODE_SLOT_SIZE);
}
