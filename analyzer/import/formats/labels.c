#include "import/formats/labels.h"

#include "base/buffer.h"
#include "base/text.h"
#include "import/scan.h"

#include <ctype.h>

const char *rustc_codegen_unit(const struct phase *phase)
{
	bool per_unit = text_starts(phase->name, "LLVM_") ||
	                text_equal(phase->name, "codegen_module") ||
	                text_equal(phase->name, "compile_codegen_unit");

	return per_unit ? phase->args[0] : NULL;
}

/* GHC breaks long labels into lines in some outputs, and not in others. */
static void add_on_one_line(struct buffer *line, struct bytes text)
{
	for (size_t i = 0; i < text.size; i++) {
		if (!isspace((unsigned char)text.data[i]))
			buffer_add_char(line, text.data[i]);
		else if (line->size > 0 && line->data[line->size - 1] != ' ')
			buffer_add_char(line, ' ');
	}
}

void ghc_label(struct profile *profile, struct phase *phase, struct bytes label)
{
	struct buffer line = { 0 };

	add_on_one_line(&line, label);
	label = bytes_trim((struct bytes){ buffer_text(&line), line.size });

	const char *bracket = memrchr(label.data, '[', label.size);
	if (bracket && bracket > label.data && bytes_end(label, "]")) {
		size_t before = (size_t)(bracket - label.data);
		struct bytes module = { bracket + 1, label.size - before - 2 };

		phase->unit = profile_intern(profile, module);
		phase->args = run_strings(profile->run, &phase->unit, 1);
		label.size = before;
	}
	phase->name = profile_intern(profile, bytes_trim(label));
	buffer_release(&line);
}
