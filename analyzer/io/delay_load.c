/*
 * Loads each shared library when it is first called. A summary needs none of
 * them, and loading them all at the start costs more than the summary does.
 *
 * A function that has no row here is linked as usual, and brings its library
 * back into every start.
 */

#include <dlfcn.h>
#include <gelf.h>
#include <gnu/lib-names.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#define ELF "libelf.so.1"
#define ZLIB "libz.so.1"
#define ZSTD "libzstd.so.1"

enum {
	EXIT_LOADER_FAILED = 127
};

/* No caller can take a failure, so this one ends as the loader's would. */
static void *look_up(_Atomic(void *) *found, const char *library,
                     const char *name)
{
	void *function = *found;

	if (function)
		return function;

	void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
	function = handle ? dlsym(handle, name) : NULL;
	if (!function) {
		dprintf(STDERR_FILENO, "phasetrace: %s\n", dlerror());
		_exit(EXIT_LOADER_FAILED);
	}
	*found = function;
	return function;
}

/* NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-*) */

#define REAL(library, name)                                                    \
	({                                                                     \
		static _Atomic(void *) found;                                  \
		(typeof(name) *)look_up(&found, library, #name);               \
	})

#define DELAYED(library, type, name, parameters, arguments)                    \
	type name parameters                                                   \
	{                                                                      \
		return REAL(library, name) arguments;                          \
	}

/* clang-format off */
DELAYED(LIBM_SO, double, erfc, (double x), (x))
DELAYED(LIBM_SO, double, fmin, (double x, double y), (x, y))
DELAYED(LIBM_SO, long long, llround, (double x), (x))
DELAYED(LIBM_SO, double, round, (double x), (x))
DELAYED(LIBM_SO, double, sqrt, (double x), (x))

DELAYED(ELF, Elf *, elf_begin, (int fd, Elf_Cmd mode, Elf *archive),
        (fd, mode, archive))
DELAYED(ELF, int, elf_end, (Elf *elf), (elf))
DELAYED(ELF, Elf_Data *, elf_getdata, (Elf_Scn *section, Elf_Data *before),
        (section, before))
DELAYED(ELF, Elf_Kind, elf_kind, (Elf *elf), (elf))
DELAYED(ELF, Elf_Scn *, elf_nextscn, (Elf *elf, Elf_Scn *before), (elf, before))
DELAYED(ELF, char *, elf_strptr, (Elf *elf, size_t section, size_t at),
        (elf, section, at))
DELAYED(ELF, unsigned, elf_version, (unsigned version), (version))
DELAYED(ELF, size_t, gelf_getnote,
        (Elf_Data *data, size_t at, GElf_Nhdr *note, size_t *name, size_t *body),
        (data, at, note, name, body))
DELAYED(ELF, GElf_Shdr *, gelf_getshdr, (Elf_Scn *section, GElf_Shdr *header),
        (section, header))
DELAYED(ELF, GElf_Sym *, gelf_getsym,
        (Elf_Data *data, int index, GElf_Sym *symbol), (data, index, symbol))

DELAYED(ZLIB, int, inflate, (z_streamp stream, int flush), (stream, flush))
DELAYED(ZLIB, int, inflateEnd, (z_streamp stream), (stream))
DELAYED(ZLIB, int, inflateInit2_,
        (z_streamp stream, int window, const char *version, int size),
        (stream, window, version, size))
DELAYED(ZLIB, int, inflateReset, (z_streamp stream), (stream))
DELAYED(ZLIB, const char *, zError, (int code), (code))

DELAYED(ZSTD, ZSTD_DStream *, ZSTD_createDStream, (void), ())
DELAYED(ZSTD, size_t, ZSTD_decompressStream,
        (ZSTD_DStream *stream, ZSTD_outBuffer *out, ZSTD_inBuffer *in),
        (stream, out, in))
DELAYED(ZSTD, size_t, ZSTD_freeDStream, (ZSTD_DStream *stream), (stream))
DELAYED(ZSTD, const char *, ZSTD_getErrorName, (size_t code), (code))
DELAYED(ZSTD, unsigned, ZSTD_isError, (size_t code), (code))
/* clang-format on */

/* NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-*) */
