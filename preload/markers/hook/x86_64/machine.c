#include "markers/hook/patch.h"

#include <cpuid.h>
#include <string.h>
#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif

enum {
	/* The layout of glibc's jmp_buf, and the rotation in its PTR_MANGLE. */
	SAVED_STACK_POINTER = 6,
	MANGLING_ROTATION = 17,
};

/* For vectors_save(). */
bool has_xsave;

/* cpuid is slow in a virtual machine, so ask glibc if it is 2.34 or later. */
void machine_start(void)
{
#ifdef CPU_FEATURE_PRESENT
	has_xsave = CPU_FEATURE_PRESENT(OSXSAVE);
#else
	unsigned eax, ebx, ecx, edx;

	__cpuid(1, eax, ebx, ecx, edx);
	has_xsave = ecx & bit_OSXSAVE;
#endif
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
