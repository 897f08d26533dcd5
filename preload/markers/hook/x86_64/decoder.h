#ifndef PT_MARKERS_HOOK_X86_64_DECODER_H
#define PT_MARKERS_HOOK_X86_64_DECODER_H

/* Decodes instructions with Zydis, which is loaded on first use. */

#include <Zydis/Decoder.h>
#include <stdbool.h>
#include <stdint.h>

bool decoder_load(void);

/* Reads at most `size` bytes. */
bool decode(const uint8_t *bytes, size_t size,
            ZydisDecodedInstruction *instruction);

#endif
