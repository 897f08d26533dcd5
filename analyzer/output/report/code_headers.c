/* `report --by header`, as text and as JSON. */

#include "base/buffer.h"
#include "base/numbers.h"
#include "base/text.h"
#include "output/report/code.h"
#include "output/text/table.h"

enum {
	/* The tables that explain the ranking stay short. */
	EXPLAINED_HEADERS = 5,
	SHOWN_LINES = 10,
};

void print_header_table(const struct screen *screen,
                        const struct analysis *analysis, size_t top, bool all)
{
	static const struct column columns[] = {
		{ "header", COLUMN_NAME },  { "compiles", COLUMN_NUMBER },
		{ "total", COLUMN_NUMBER }, { "self", COLUMN_NUMBER },
		{ "each", COLUMN_NUMBER },  { "share", COLUMN_NUMBER },
		{ "", COLUMN_BAR },
	};
	const struct code_costs *code = &analysis->code;
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t count = 0;

	FOR_EACH (header, &code->headers.list) {
		if (!(all || header->direct) || count++ >= top)
			continue;
		table_cell(table, header_name(analysis->run, header->path));
		table_cell(table, human_count(header->count).text);
		table_cell(table, human_time(header->total_ns).text);
		table_cell(table, human_time(header->self_ns).text);
		table_cell(table,
		           human_time(header->total_ns / header->count).text);
		table_cell(
			table,
			human_share(header->total_ns, code->compile_ns).text);
		table_bar(table, header->total_ns,
		          code->headers.list.items[0].total_ns);
	}
	table_finish(table, screen);
	print_left_out(screen, count, top);
}

/* The files of a chain, from the source's #include to the header's includer. */
struct chain_files {
	VECTOR(const char *) paths; /* innermost first */
};

static struct chain_files includers_of(const struct headers *headers,
                                       const struct include_chain *chain)
{
	struct chain_files files = { 0 };

	while (chain->outer != NONE) {
		chain = &headers->chains.items[chain->outer];
		VECTOR_PUSH(&files.paths, chain->path);
	}
	return files;
}

static void add_chain_row(struct table *table, const struct headers *headers,
                          const struct include_chain *chain, const char *name)
{
	struct chain_files files = includers_of(headers, chain);
	struct buffer text = { 0 };

	buffer_add_text(&text, "source");
	for (size_t i = files.paths.count; i-- > 0;)
		buffer_format(&text, " > %s", path_name(files.paths.items[i]));
	table_cell(table, name);
	table_cell(table, human_count(chain->count).text);
	table_cell(table, human_time(chain->total_ns).text);
	table_cell(table, text.data);
	buffer_release(&text);
	VECTOR_RELEASE(&files.paths);
}

static void print_chains(const struct screen *screen,
                         const struct headers *headers, size_t top, bool all)
{
	static const struct column columns[] = {
		{ "header", COLUMN_NAME },
		{ "times", COLUMN_NUMBER },
		{ "total", COLUMN_NUMBER },
		{ "included through", COLUMN_NAME },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t count = 0;

	FOR_EACH (header, &headers->list) {
		if (!(all || header->direct) || count++ >= top)
			continue;
		for (size_t i = 0; i < MAX_CHAINS && header->chains[i] != NONE;
		     i++)
			add_chain_row(table, headers,
			              &headers->chains.items[header->chains[i]],
			              i == 0 ? path_name(header->path) : NULL);
	}
	screen_newline(screen);
	table_finish(table, screen);
}

static void add_line_row(struct table *table, const struct run *run,
                         const struct include_line *line)
{
	struct buffer text = { 0 };

	table_cell(table, path_name(line->path));
	add_include_place(&text, run, line);
	table_cell(table, text.data);
	table_cell(table, human_count(line->count).text);
	table_cell(table, human_time(line->total_ns).text);
	buffer_truncate(&text, 0);
	buffer_format(&text, "%s%s", line->upper_bound ? "<" : "",
	              human_time(line->saving_ns).text);
	table_cell(table, text.data);
	buffer_release(&text);
}

static void print_lines(const struct screen *screen,
                        const struct analysis *analysis, size_t top)
{
	static const struct column columns[] = {
		{ "removing", COLUMN_NAME },     { "from", COLUMN_NAME },
		{ "compiles", COLUMN_NUMBER },   { "total", COLUMN_NUMBER },
		{ "would save", COLUMN_NUMBER },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));
	bool bounded = false;
	size_t count = 0;

	FOR_EACH (line, &analysis->code.headers.lines) {
		if (line->saving_ns == 0 || count++ >= top)
			break;
		add_line_row(table, analysis->run, line);
		bounded |= line->upper_bound;
	}
	if (count > 0)
		screen_newline(screen);
	table_finish(table, screen);
	if (count > 0)
		screen_paragraph(screen, STYLE_FAINT,
		                 "A saving is compile time, and leaves out the "
		                 "headers that other #include lines would "
		                 "still pull in.");
	if (bounded)
		screen_paragraph(
			screen, STYLE_FAINT,
			"< At most: a compile recorded no skipped #include "
			"lines, so we may not know them all.");
}

void print_by_header(const struct screen *screen,
                     const struct analysis *analysis, size_t top, bool all)
{
	if (analysis->code.headers.list.count == 0) {
		screen_paragraph(screen, STYLE_PLAIN,
		                 "This run has no headers. %s",
		                 analysis->run->seeks_phases
		                         ? "They come only from gcc and clang."
		                         : "Record them from gcc or clang with "
		                           "`phasetrace run --phases`.");
		return;
	}
	print_header_table(screen, analysis, top, all);
	print_chains(screen, &analysis->code.headers,
	             MIN(top, (size_t)EXPLAINED_HEADERS), all);
	print_lines(screen, analysis, MIN(top, (size_t)SHOWN_LINES));
}

static void write_chain(struct json_writer *json, const struct headers *headers,
                        const struct include_chain *chain)
{
	struct chain_files files = includers_of(headers, chain);

	json_begin_object(json, NULL);
	json_begin_array(json, "through");
	for (size_t i = files.paths.count; i-- > 0;)
		json_string(json, NULL, files.paths.items[i]);
	json_end_array(json);
	json_integer(json, "count", chain->count);
	json_integer(json, "total_ns", chain->total_ns);
	json_end_object(json);
	VECTOR_RELEASE(&files.paths);
}

static void write_header(struct json_writer *json,
                         const struct headers *headers,
                         const struct header_total *header)
{
	json_begin_object(json, NULL);
	json_string(json, "path", header->path);
	json_integer(json, "count", header->count);
	json_integer(json, "total_ns", header->total_ns);
	json_integer(json, "self_ns", header->self_ns);
	json_boolean(json, "direct", header->direct);
	json_begin_array(json, "chains");
	for (size_t i = 0; i < MAX_CHAINS && header->chains[i] != NONE; i++)
		write_chain(json, headers,
		            &headers->chains.items[header->chains[i]]);
	json_end_array(json);
	json_end_object(json);
}

static void write_line(struct json_writer *json,
                       const struct include_line *line)
{
	json_begin_object(json, NULL);
	json_string(json, "includer", line->includer);
	json_integer(json, "line", line->line > 0 ? line->line : UNKNOWN);
	json_string(json, "path", line->path);
	json_integer(json, "count", line->count);
	json_integer(json, "total_ns", line->total_ns);
	json_integer(json, "saving_ns", line->saving_ns);
	json_boolean(json, "upper_bound", line->upper_bound);
	json_end_object(json);
}

void write_headers(struct json_writer *json, const struct analysis *analysis)
{
	const struct headers *headers = &analysis->code.headers;

	json_begin_array(json, "headers");
	FOR_EACH (header, &headers->list)
		write_header(json, headers, header);
	json_end_array(json);

	json_begin_array(json, "includes");
	FOR_EACH (line, &headers->lines)
		write_line(json, line);
	json_end_array(json);
}
