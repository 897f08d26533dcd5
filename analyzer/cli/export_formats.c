#include "cli/export_formats.h"

#include "base/text.h"

#include <strings.h>

/* Each X(NAME) is `--format NAME`, defined elsewhere as `export_NAME`. */
#define FORMATS(X)                                                             \
	X(json)                                                                \
	X(chrome)                                                              \
	X(html)                                                                \
	X(csv)                                                                 \
	X(folded)                                                              \
	X(otlp)

#define DECLARE(name) extern const struct export_format export_##name;
#define ADDRESS(name) &export_##name,
#define NAME(name) #name,
#define BAR_AND_NAME(name) "|" #name

FORMATS(DECLARE)

static const struct export_format *const formats[] = { FORMATS(ADDRESS) NULL };
static const char *const names[] = { FORMATS(NAME) };
const char export_format_list[] = FORMATS(BAR_AND_NAME);

const struct export_format *export_format_named(const char *name)
{
	for (size_t i = 0; formats[i]; i++) {
		if (text_equal(name, names[i]))
			return formats[i];
	}
	return NULL;
}

/* The longest extension wins, so that .trace.json is not taken for .json. */
const struct export_format *export_format_for_file(const char *path)
{
	const struct export_format *best = NULL;
	size_t length = strlen(path), longest = 0;

	for (size_t i = 0; formats[i]; i++) {
		for (const char *const *extension = formats[i]->extensions;
		     *extension; extension++) {
			size_t size = strlen(*extension);

			if (size > longest && size <= length &&
			    !strcasecmp(path + length - size, *extension)) {
				best = formats[i];
				longest = size;
			}
		}
	}
	return best;
}

void export_formats_print(FILE *out)
{
	fputs("Formats, and the extensions that choose them:\n", out);
	for (size_t i = 0; formats[i]; i++)
		fprintf(out, "  %-7s %-12s %s\n", names[i],
		        formats[i]->extensions[0], formats[i]->summary);
}
