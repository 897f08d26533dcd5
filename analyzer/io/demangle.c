#include "io/demangle.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <setjmp.h>
#include <stdbool.h>

/* libiberty would declare basename in a way of its own. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* Back references let a short symbol spell gigabytes. Such stay mangled. */
enum {
	LONGEST_NAME = 64 << 10
};

struct spelling {
	struct buffer text;
	jmp_buf too_long;
};

typedef int demangler(const char *symbol, int options, demangle_callbackref add,
                      void *context);

static void add_piece(const char *piece, size_t length, void *context)
{
	struct spelling *spelling = context;

	if (spelling->text.size + length > LONGEST_NAME)
		longjmp(spelling->too_long, 1);
	buffer_add(&spelling->text, piece, length);
}

static bool spell(demangler *scheme, const char *symbol,
                  struct spelling *spelling)
{
	buffer_truncate(&spelling->text, 0);
	if (setjmp(spelling->too_long))
		return false;
	return scheme(symbol, DMGL_PARAMS | DMGL_ANSI, add_piece, spelling);
}

char *demangle(const char *symbol)
{
	struct spelling spelling = { 0 };
	/* Rust goes first, since its older symbols are valid C++ too. */
	bool spelt = spell(rust_demangle_callback, symbol, &spelling) ||
	             spell(cplus_demangle_v3_callback, symbol, &spelling);
	char *name = duplicate(spelt ? buffer_text(&spelling.text) : symbol);

	buffer_release(&spelling.text);
	return name;
}
