#include "markers/hook/x86_64/decoder.h"

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <stdio.h>

static ZydisDecoder decoder;
static typeof(ZydisDecoderDecodeInstruction) *decode_instruction;

/* Zydis's structs differ between versions, so load the one we compiled with. */
static void *open_zydis(void)
{
	char name[32];

	snprintf(name, sizeof name, "libZydis.so.%d.%d",
	         ZYDIS_VERSION_MAJOR(ZYDIS_VERSION),
	         ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
	return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

bool decoder_load(void)
{
	static bool tried;

	if (tried)
		return decode_instruction != NULL;
	tried = true;

	void *zydis = open_zydis();
	typeof(ZydisDecoderInit) *initialize =
		zydis ? dlsym(zydis, "ZydisDecoderInit") : NULL;
	if (initialize &&
	    ZYAN_SUCCESS(initialize(&decoder, ZYDIS_MACHINE_MODE_LONG_64,
	                            ZYDIS_STACK_WIDTH_64)))
		decode_instruction =
			dlsym(zydis, "ZydisDecoderDecodeInstruction");
	if (!decode_instruction)
		dlerror();
	return decode_instruction != NULL;
}

bool decode(const uint8_t *bytes, size_t size,
            ZydisDecodedInstruction *instruction)
{
	return ZYAN_SUCCESS(
		decode_instruction(&decoder, NULL, bytes, size, instruction));
}
