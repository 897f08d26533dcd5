#include "output/compare/diff_content.h"

#include "output/compare/diff_writer.h"

static void add_pair(struct diff_content *content, const struct diff_view *view)
{
	struct diff_writer writer = { view,
		                      &view->sides->list.items[1].comparison,
		                      &content->sections[0],
		                      &content->strings };

	writer.section->verdict = describe_verdict(&writer);
	add_pair_remarks(&writer);
	add_change_tables(&writer, ~0U);
}

struct diff_content diff_content_of(const struct diff_view *view)
{
	struct diff_content content = { 0 };

	if (view->layout == LAYOUT_PAIR)
		add_pair(&content, view);
	else
		add_sides(&content, view);
	return content;
}

void diff_content_release(struct diff_content *content)
{
	for (size_t i = 0; i < COUNT_OF(content->sections); i++) {
		struct diff_section *section = &content->sections[i];

		for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++)
			VECTOR_RELEASE(&section->tables[kind].lines);
		VECTOR_RELEASE(&section->remarks);
	}
	pool_release(&content->strings);
}
