#include "fuzz/target.h"
#include "load/tree/ninja/history.h"

/* Every file that the manifest names has half the text of the one before. */
static bool read_input(void *input, const char *path, struct buffer *content)
{
	struct buffer *text = input;

	(void)path;
	buffer_add(content, buffer_text(text), text->size);
	buffer_truncate(text, text->size / 2);
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ninja_manifest manifest = { 0 };
	struct buffer text = { 0 };

	buffer_add(&text, data, size);

	bool ok = ninja_manifest_read(&manifest, "", read_input, &text);
	if (ok) {
		buffer_truncate(&text, 0);
		buffer_add(&text, data, size);

		struct ninja_history history =
			ninja_history_new(&manifest, buffer_text(&text));
		FOR_EACH (row, &history.rows)
			assert(manifest.edges.items[row->edge].output <
			       manifest.nodes.count);
		ninja_history_release(&history);
	}
	ninja_manifest_release(&manifest);
	buffer_release(&text);
	return ok ? 0 : -1;
}
