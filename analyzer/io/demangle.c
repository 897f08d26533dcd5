#include "io/demangle.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <setjmp.h>

#ifndef WITHOUT_LIBIBERTY

/* Stops libiberty from declaring a basename that conflicts with libc's. */
#define HAVE_DECL_BASENAME 1
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

const bool has_demangler = true;

/* A short symbol can expand to gigabytes. Past this, it stays mangled. */
enum {
	LONGEST_NAME = 64 << 10
};

struct demangled_name {
	struct buffer text;
	jmp_buf too_long;
};

typedef int demangler(const char *symbol, int options, demangle_callbackref add,
                      void *context);

static void add_piece(const char *piece, size_t length, void *context)
{
	struct demangled_name *out = context;

	if (out->text.size + length > LONGEST_NAME)
		longjmp(out->too_long, 1);
	buffer_add(&out->text, piece, length);
}

static bool try_scheme(demangler *scheme, const char *symbol,
                       struct demangled_name *out)
{
	buffer_truncate(&out->text, 0);
	if (setjmp(out->too_long))
		return false;
	return scheme(symbol, DMGL_PARAMS | DMGL_ANSI, add_piece, out);
}

char *demangle(const char *symbol)
{
	struct demangled_name out = { 0 };
	/* Rust goes first, since its older symbols are valid C++ too. */
	bool done = try_scheme(rust_demangle_callback, symbol, &out) ||
	            try_scheme(cplus_demangle_v3_callback, symbol, &out);
	char *name = duplicate(done ? buffer_text(&out.text) : symbol);

	buffer_release(&out.text);
	return name;
}

#else

const bool has_demangler = false;

char *demangle(const char *symbol)
{
	return duplicate(symbol);
}

#endif
