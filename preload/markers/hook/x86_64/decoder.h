#ifndef PT_MARKERS_HOOK_X86_64_DECODER_H
#define PT_MARKERS_HOOK_X86_64_DECODER_H

/* Decodes instructions with Zydis, which is loaded on first use. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	MAX_INSTRUCTION_LENGTH = 15
};

struct x86_instruction {
	const char *mnemonic; /* such as "call" */
	uint8_t length, opcode, modrm_offset, displacement_offset;
	bool is_direct_branch;
	bool is_relative; /* a direct branch, or an operand relative to %rip */
	bool addresses_stack;
	int64_t distance; /* from its end to what it is relative to */
};

/* Returns NULL, or why Zydis cannot be used. */
const char *decoder_load(void);

/* Reads at most `size` bytes. */
bool decode(const uint8_t *bytes, size_t size,
            struct x86_instruction *instruction);

#endif
