#include "trace/phases/symbols.h"

#include "base/buffer.h"
#include "base/text.h"
#include "base/text_cache.h"
#include "io/demangle.h"

/* LLVM names a function `_Z1fv`, and a cycle of them `(_Z1fv, _Z1gv)`. */
static const char *readable(struct run *run, const char *text)
{
	static const char separators[] = "(), ";
	struct buffer whole = { 0 }, word = { 0 };

	while (*text) {
		size_t length = MAX(strcspn(text, separators), 1);

		buffer_truncate(&word, 0);
		buffer_add(&word, text, length);
		text += length;

		char *name = *word.data == '_' ? demangle(word.data) : NULL;
		buffer_add_text(&whole, name ?: word.data);
		free(name);
	}
	text = pool_intern(&run->strings, buffer_text(&whole));
	buffer_release(&whole);
	buffer_release(&word);
	return text;
}

static bool has_symbol(const char *text)
{
	return strstr(text, "_Z") || strstr(text, "_R");
}

void note_if_mangled(struct run *run)
{
	if (!has_demangler)
		run_note(run, "phasetrace was built without libiberty, so C++ "
		              "and Rust symbols stay mangled.");
}

void phases_demangle(struct run *run)
{
	struct text_cache cache = { 0 };

	if (run->phases.count > 0)
		note_if_mangled(run);
	FOR_EACH (phase, &run->phases) {
		/* The lists are the run's own, in its arena. */
		for (const char **arg = (const char **)phase->args; *arg;
		     arg++) {
			if (!has_symbol(*arg))
				continue;

			const char **name =
				text_cache_at(&cache, (uintptr_t)*arg);
			*arg = *name = *name ?: readable(run, *arg);
		}
	}
	text_cache_release(&cache);
}
