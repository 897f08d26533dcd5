#include "markers/hook/patch.h"

#include <setjmp.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

enum {
	SAVED_STACK_POINTER = 13, /* in glibc's jmp_buf */
	/* In bytes. No processor has longer vectors, and they would not fit. */
	MAX_SVE_LENGTH = 64,
};

/* For vectors_save(). */
bool has_sve;

static uintptr_t pointer_guard;

/* glibc keeps the guard private, but setjmp shows it: it stores sp ^ guard. */
static void find_pointer_guard(void)
{
	jmp_buf buffer;
	uintptr_t stack;

	_setjmp(buffer);
	__asm__ volatile("mov %0, sp" : "=r"(stack));
	pointer_guard = jump_buffer_stack(buffer) ^ stack;
}

void machine_start(void)
{
	has_sve = getauxval(AT_HWCAP) & HWCAP_SVE &&
	          (prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK) <= MAX_SVE_LENGTH;
	find_pointer_guard();
}

void stub_write(uint8_t stub[STUB_SIZE], const struct site *site)
{
	static const uint32_t code[4] = {
		0x58000090, /* ldr x16, the first word after this */
		0x580000b1, /* ldr x17, the second */
		0xd61f0220, /* br x17 */
	};
	const void *words[] = { site, hook_thunk };

	memcpy(mempcpy(stub, code, sizeof code), words, sizeof words);
}

/* Large arguments are passed by reference, so the default window is enough. */
size_t caller_frame_size(uintptr_t return_address)
{
	(void)return_address;
	return FRAME_UNKNOWN;
}

uintptr_t jump_buffer_stack(const void *buffer)
{
	return ((const uintptr_t *)buffer)[SAVED_STACK_POINTER] ^ pointer_guard;
}

bool hardware_counter_read(uint32_t index, uint64_t *value)
{
	(void)index, (void)value;
	return false;
}
