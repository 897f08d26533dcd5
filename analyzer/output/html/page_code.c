/* The page's tables of headers, #include lines, templates and functions. */

#include "output/html/page.h"

enum {
	/* `report --json` has the rest. */
	MAX_ROWS = 2000
};

/* A row has the layout of a phase's total: name, count, total and one more. */
static void write_row(struct html_page *page, const char *name, int64_t count,
                      int64_t total_ns, int64_t other_ns)
{
	struct json_writer *json = &page->json;

	json_begin_array(json, NULL);
	page_text(page, NULL, name);
	json_integer(json, NULL, count);
	json_integer(json, NULL, total_ns);
	json_integer(json, NULL, other_ns);
	json_end_array(json);
}

static void write_header_rows(struct html_page *page,
                              const struct headers *headers)
{
	size_t rows = 0;

	json_begin_array(&page->json, "header");
	FOR_EACH (header, &headers->list) {
		if (header->direct && rows++ < MAX_ROWS)
			write_row(page, header_name(page->run, header->path),
			          header->count, header->total_ns,
			          header->self_ns);
	}
	json_end_array(&page->json);
}

static void write_line_rows(struct html_page *page,
                            const struct headers *headers)
{
	struct buffer name = { 0 };

	json_begin_array(&page->json, "include");
	for (size_t i = 0; i < MIN(headers->lines.count, (size_t)MAX_ROWS);
	     i++) {
		const struct include_line *line = &headers->lines.items[i];

		buffer_truncate(&name, 0);
		buffer_format(&name, "%s in ",
		              header_name(page->run, line->path));
		add_include_place(&name, page->run, line);
		write_row(page, name.data, line->count, line->total_ns,
		          line->saving_ns);
	}
	json_end_array(&page->json);
	buffer_release(&name);
}

static void write_group_rows(struct html_page *page, const char *key,
                             enum definition_kind kind)
{
	const struct definition_groups *groups =
		&page->analysis->code.groups[kind];

	json_begin_array(&page->json, key);
	for (size_t i = 0; i < MIN(groups->list.count, (size_t)MAX_ROWS); i++) {
		const struct definition_group *group = &groups->list.items[i];

		write_row(page, group->name, group->count, group->total_ns,
		          kind == DEFINITION_TEMPLATE ? group->self_ns
		                                      : UNKNOWN);
	}
	json_end_array(&page->json);
}

void page_write_code(struct html_page *page)
{
	write_header_rows(page, &page->analysis->code.headers);
	write_line_rows(page, &page->analysis->code.headers);
	write_group_rows(page, "template", DEFINITION_TEMPLATE);
	write_group_rows(page, "function", DEFINITION_FUNCTION);
}
