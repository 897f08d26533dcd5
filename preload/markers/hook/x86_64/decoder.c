#include "markers/hook/x86_64/decoder.h"

#ifndef WITHOUT_ZYDIS

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <stdio.h>

enum {
	STACK_POINTER = 4
};

/* ZYDIS_VERSION has a cast in it, so test for a macro that came with 4.0. */
#ifdef ZYDIS_MAX_OPERAND_COUNT_VISIBLE
#define DECODE ZydisDecoderDecodeInstruction
#define NO_CONTEXT NULL,
#define WIDTH_64 ZYDIS_STACK_WIDTH_64
#define LIBRARY "libZydis.so.4.0 or 4.1"
#else
#define DECODE ZydisDecoderDecodeBuffer
#define NO_CONTEXT
#define WIDTH_64 ZYDIS_ADDRESS_WIDTH_64
#define LIBRARY "libZydis.so.3.2"
#endif

#define QUOTED(symbol) #symbol
#define FIND(library, name) ((typeof(name) *)dlsym(library, QUOTED(name)))

/* The size of a decoder, and the numbers of mnemonics, vary with the version.
 */
static ZydisDecoder decoder[2];
static typeof(ZydisMnemonicGetString) *name_mnemonic;
static typeof(DECODE) *decode_instruction;

static void *open_version(unsigned major, unsigned minor)
{
	char name[32];

	snprintf(name, sizeof name, "libZydis.so.%u.%u", major, minor);
	return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

/* A decoded instruction has one layout in 4.0 and 4.1, but not in others. */
static void *open_zydis(void)
{
	unsigned major = ZYDIS_VERSION_MAJOR(ZYDIS_VERSION);
	unsigned minor = ZYDIS_VERSION_MINOR(ZYDIS_VERSION);
	void *zydis = open_version(major, minor);

	if (!zydis && major == 4 && minor <= 1)
		zydis = open_version(major, 1 - minor);
	return zydis;
}

static void set_up(void *zydis)
{
	typeof(ZydisDecoderInit) *initialize = FIND(zydis, ZydisDecoderInit);

	name_mnemonic = FIND(zydis, ZydisMnemonicGetString);
	if (initialize && name_mnemonic &&
	    ZYAN_SUCCESS(
		    initialize(decoder, ZYDIS_MACHINE_MODE_LONG_64, WIDTH_64)))
		decode_instruction = FIND(zydis, DECODE);
}

const char *decoder_load(void)
{
	static bool tried;

	if (!tried) {
		void *zydis = open_zydis();

		tried = true;
		if (zydis)
			set_up(zydis);
		if (!decode_instruction)
			dlerror();
	}
	return decode_instruction ? NULL
	                          : "Zydis (" LIBRARY ") cannot be loaded";
}

bool decode(const uint8_t *bytes, size_t size,
            struct x86_instruction *instruction)
{
	ZydisDecodedInstruction found;

	if (!ZYAN_SUCCESS(decode_instruction(decoder, NO_CONTEXT bytes, size,
	                                     &found)))
		return false;

	bool is_direct_branch = found.raw.imm[0].is_relative;
	*instruction = (struct x86_instruction){
		.mnemonic = name_mnemonic(found.mnemonic),
		.length = found.length,
		.opcode = found.opcode,
		.modrm_offset = found.raw.modrm.offset,
		.displacement_offset = found.raw.disp.offset,
		.is_direct_branch = is_direct_branch,
		.is_relative = found.attributes & ZYDIS_ATTRIB_IS_RELATIVE,
		.addresses_stack = found.attributes & ZYDIS_ATTRIB_HAS_SIB &&
		                   found.raw.sib.base == STACK_POINTER,
		.distance = is_direct_branch ? found.raw.imm[0].value.s
		                             : found.raw.disp.value,
	};
	return true;
}

#else

const char *decoder_load(void)
{
	return "phasetrace was built without Zydis";
}

bool decode(const uint8_t *bytes, size_t size,
            struct x86_instruction *instruction)
{
	(void)bytes, (void)size, (void)instruction;
	return false;
}

#endif
