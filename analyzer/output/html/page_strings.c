#include "output/html/page.h"

#include "base/escape.h"
#include "base/numbers.h"
#include "output/text/shell_word.h"

/* Writes the index of the string in `page->text`. */
static void write_index(struct html_page *page, const char *key)
{
	const char *text = pool_intern(&page->pool, buffer_text(&page->text));
	uint32_t fresh = (uint32_t)page->strings.count;
	uint32_t index = map_get_or_put(&page->indices, (uintptr_t)text, fresh);

	if (index == fresh)
		VECTOR_PUSH(&page->strings, text);
	json_id(&page->json, key, index);
}

void page_text(struct html_page *page, const char *key, const char *text)
{
	if (!text) {
		json_id(&page->json, key, NONE);
		return;
	}
	buffer_truncate(&page->text, 0);
	add_escaped(&page->text, text);
	write_index(page, key);
}

void page_ending(struct html_page *page, const char *key, int exit_code,
                 int signal)
{
	struct formatted ending = human_ending(exit_code, signal);

	page_text(page, key, *ending.text ? ending.text : NULL);
}

void page_words(struct html_page *page, const char *key,
                const char *const *words)
{
	json_begin_array(&page->json, key);
	for (; *words; words++) {
		buffer_truncate(&page->text, 0);
		shell_word_add(&page->text, *words);
		write_index(page, NULL);
	}
	json_end_array(&page->json);
}

void page_write_strings(struct html_page *page)
{
	json_begin_array(&page->json, "strings");
	FOR_EACH (text, &page->strings)
		json_string(&page->json, NULL, *text);
	json_end_array(&page->json);
}
