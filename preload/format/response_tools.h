#ifndef PT_FORMAT_RESPONSE_TOOLS_H
#define PT_FORMAT_RESPONSE_TOOLS_H

/*
 * The programs whose `@file` is copied into the trace. For others the file may
 * be a secret, as in `curl -d @token`. A unit test holds these lists to the
 * analyzer's table of tools. Names are parted by spaces, and have no version.
 */

#include <stdbool.h>
#include <stddef.h>

/* These may have a prefix, as in arm-none-eabi-gcc or llvm-ar. */
#define PT_CROSS_TOOLS                                                         \
	"gcc g++ cc c++ cpp gfortran gccgo gdc tcc clang clang++ flang "       \
	"flang-new as gas ld gold lld lld-link ld64.lld mold ar ranlib strip " \
	"nm objcopy objdump size ghc"

#define PT_NATIVE_TOOLS                                                        \
	"c89 c99 xgcc xg++ icc icpc icx icpx ifort ifx nvcc emcc em++ mpicc "  \
	"mpicxx mpif90 cc1 cc1plus cc1obj cc1objplus f951 go1 d21 gnat1 llc "  \
	"opt llvm-mc nasm collect2 wild lto-wrapper lto1 llvm-lto llvm-lto2 "  \
	"rustc clippy-driver rustdoc compile asm cgo link zig java javac "     \
	"scalac kotlinc fsc swift-frontend dmd ldc2"

/* These stand in for the tool in their first argument. */
#define PT_WRAPPER_TOOLS                                                       \
	"ccache buildcache sccache distcc icecc gomacc recc rewrapper rustup"

/* Accepts what follows the name in gcc-12, clang18 and gcc-12-posix. */
static inline bool pt_is_tool_suffix(const char *text)
{
	static const char *const thread_models[] = { "-posix", "-win32", "" };

	if (text[0] == '-' && text[1] >= '0' && text[1] <= '9')
		text++;
	while ((*text >= '0' && *text <= '9') || *text == '.')
		text++;
	for (size_t i = 0; i < sizeof thread_models / sizeof(char *); i++) {
		size_t at = 0;

		while (text[at] && text[at] == thread_models[i][at])
			at++;
		if (text[at] == thread_models[i][at])
			return true;
	}
	return false;
}

static inline bool pt_is_among_tools(const char *name, const char *tools)
{
	while (*tools) {
		const char *rest = name;

		for (; *tools > ' ' && *tools == *rest; tools++)
			rest++;
		if (*tools <= ' ' && pt_is_tool_suffix(rest))
			return true;
		while (*tools && *tools++ != ' ')
			continue;
	}
	return false;
}

static inline const char *pt_file_name(const char *path)
{
	for (const char *at = path; *at; at++) {
		if (*at == '/')
			path = at + 1;
	}
	return path;
}

/* -fuse-ld=NAME runs ld.NAME, but ld.so runs any program. */
static inline bool pt_is_chosen_linker(const char *name)
{
	return name[0] == 'l' && name[1] == 'd' && name[2] == '.' &&
	       !(name[3] == 's' && name[4] == 'o');
}

static inline bool pt_takes_response_files(const char *path)
{
	const char *name = pt_file_name(path);

	for (const char *part = name; *part; part++) {
		if ((part == name || part[-1] == '-') &&
		    (pt_is_among_tools(part, PT_CROSS_TOOLS) ||
		     pt_is_chosen_linker(part)))
			return true;
	}
	return pt_is_among_tools(name, PT_NATIVE_TOOLS);
}

static inline bool pt_is_wrapper(const char *path)
{
	return pt_is_among_tools(pt_file_name(path), PT_WRAPPER_TOOLS);
}

#endif
