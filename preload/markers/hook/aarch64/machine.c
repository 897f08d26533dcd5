/* AArch64 patches no function entries: all hooks go through the GOT. */

#include "markers/hook/patch.h"

#include <string.h>

void machine_start(void)
{
}

void patching_prepare(void)
{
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

const char *entry_patch_plan(const struct code *code, uintptr_t stub,
                             struct entry_patch *patch)
{
	(void)code, (void)stub, (void)patch;
	return "entries are patched on x86-64 only";
}

bool empty_patch_plan(uintptr_t entry, uintptr_t stub,
                      struct entry_patch *patch)
{
	(void)entry, (void)stub, (void)patch;
	return false;
}

/* Large arguments are passed by reference, so the default window is enough. */
size_t caller_frame_size(uintptr_t return_address)
{
	(void)return_address;
	return FRAME_UNKNOWN;
}

uintptr_t jump_buffer_stack(const void *buffer)
{
	(void)buffer;
	return 0;
}

bool hardware_counter_read(uint32_t index, uint64_t *value)
{
	(void)index, (void)value;
	return false;
}
