#include "markers/hook/patch.h"

#include <string.h>
#include <sys/platform/x86.h>

enum {
	/* The layout of glibc's jmp_buf, and the rotation in its PTR_MANGLE. */
	SAVED_STACK_POINTER = 6,
	MANGLING_ROTATION = 17,
};

/* For vectors_save(). */
bool has_xsave;

/* Asks libc, since the cpuid instruction is slow in a virtual machine. */
void machine_start(void)
{
	has_xsave = CPU_FEATURE_PRESENT(OSXSAVE);
}

void stub_write(uint8_t stub[STUB_SIZE], const struct site *site)
{
	static const uint8_t code[16] = {
		0xff, 0x35, 10, 0, 0, 0, /* push the first word after this */
		0xff, 0x25, 12, 0, 0, 0, /* jump to the second */
	};
	const void *words[] = { site, hook_thunk };

	memcpy(mempcpy(stub, code, sizeof code), words, sizeof words);
}

uintptr_t jump_buffer_stack(const void *buffer)
{
	uintptr_t saved = ((const uintptr_t *)buffer)[SAVED_STACK_POINTER];
	uintptr_t guard;

	__asm__("mov %%fs:0x30, %0" : "=r"(guard));
	return (saved >> MANGLING_ROTATION |
	        saved << (64 - MANGLING_ROTATION)) ^
	       guard;
}

bool hardware_counter_read(uint32_t index, uint64_t *value)
{
	uint32_t low, high;

	__asm__ volatile("lfence; rdpmc" : "=a"(low), "=d"(high) : "c"(index));
	*value = (uint64_t)high << 32 | low;
	return true;
}
