/* Values, escaped text, tables, shell words and JSON, as they are written. */

#include "unit/unit.h"

#include "base/escape.h"
#include "base/map.h"
#include "base/measure.h"
#include "base/numbers.h"
#include "io/json_writer.h"
#include "output/text/shell_word.h"
#include "output/text/table.h"

#include <math.h>
#include <stdlib.h>

static void times_keep_three_digits_across_each_boundary(void **state)
{
	static const struct {
		int64_t ns;
		const char *text;
	} cases[] = {
		{ UNKNOWN, "" },
		{ 0, "0 s" },
		{ 999, "999 ns" },
		{ 1000, "1.00 us" },
		{ 9994, "9.99 us" },
		{ 9996, "10.0 us" },
		{ 99951, "100 us" },
		{ 999499, "999 us" },
		{ 999500, "1.00 ms" },
		{ 1050000, "1.05 ms" },
		{ -12345678, "-12.3 ms" },
		{ 1470 * MILLISECOND, "1.47 s" },
		{ 100 * SECOND, "1m 40s" },
		{ 3599600 * MILLISECOND, "1h 00m" },
		{ INT64_MAX, "2562047h 47m" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(human_time(cases[i].ns).text,
		                    cases[i].text);
}

static void sizes_counts_and_shares_read_well(void **state)
{
	(void)state;
	assert_string_equal(human_size(0).text, "0 B");
	assert_string_equal(human_size(999).text, "999 B");
	assert_string_equal(human_size(999500).text, "1.0 MB");
	assert_string_equal(human_size(-52400000).text, "-52 MB");
	assert_string_equal(human_size(INT64_MAX).text, "9.2 EB");
	assert_string_equal(human_count(999).text, "999");
	assert_string_equal(human_count(-1234567).text, "-1,234,567");
	assert_string_equal(human_share(4, 5).text, "80%");
	assert_string_equal(human_share(4, 1000).text, "0.4%");
	assert_string_equal(human_share(1, 100000).text, "<0.1%");
	assert_string_equal(human_share(0, 5).text, "0%");
	assert_string_equal(human_share(1, 0).text, "");
}

static void expect_escaped(const char *text, int columns, const char *expected)
{
	struct buffer fitted = { 0 };

	add_fitted(&fitted, text, columns);
	assert_string_equal(buffer_text(&fitted), expected);
	buffer_release(&fitted);
}

static void controls_and_stray_bytes_become_escapes(void **state)
{
	(void)state;
	expect_escaped("\033[2J\n\r\177", 80, "\\x1b[2J\\n\\x0d\\x7f");
	expect_escaped("\xc2\x9b \xe2\x80\xa8", 80, "\\u009b \\u2028");
	expect_escaped("\xff\xc3(\xed\xa0\x80", 80,
	               "\\xff\\xc3(\\xed\\xa0\\x80");
	expect_escaped("é日本", 5, "é日本");
}

static void widths_are_right_in_any_locale(void **state)
{
	(void)state;
	assert_int_equal(escaped_width("日本語"), 6);
	assert_int_equal(escaped_width("e\u0301"), 1);
	assert_int_equal(escaped_width("\u05d0\u05b8"), 1); /* a Hebrew vowel */
	assert_int_equal(escaped_width("\u0e01\u0e34"), 1); /* a Thai vowel */
}

static void shortening_keeps_what_identifies(void **state)
{
	(void)state;
	expect_escaped("src/deep/in/the/tree/parser.c", 20,
	               "src/d...ree/parser.c");
	expect_escaped("src/deep/long_file_name.c", 20, ".../long_file_name.c");
	expect_escaped("gcc -c -o out/a.o a.c", 12, "gcc -c...a.c");
	expect_escaped("日本語日本語日本語", 10, "日本...語");
}

struct capture {
	FILE *out;
	char *text;
	size_t size;
};

static FILE *capture_start(struct capture *capture)
{
	capture->out = open_memstream(&capture->text, &capture->size);
	assert_non_null(capture->out);
	return capture->out;
}

static void expect_captured(struct capture *capture, const char *expected)
{
	assert_int_equal(fclose(capture->out), 0);
	assert_string_equal(capture->text, expected);
	free(capture->text);
}

static void expect_table(struct screen screen, const char *expected)
{
	static const struct column columns[] = {
		{ "name", COLUMN_NAME },
		{ "unused", COLUMN_TEXT },
		{ "time", COLUMN_NUMBER },
		{ "", COLUMN_BAR },
	};
	static const char *const rows[][2] = { { "a_rather_long_name", "10 s" },
		                               { "日本\n", "5 s" } };
	struct table *table = table_new(columns, COUNT_OF(columns));
	struct capture capture;

	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		table_cell(table, rows[i][0]);
		table_cell(table, NULL);
		table_cell(table, rows[i][1]);
		table_bar(table, i ? 1 : 2, 2);
	}
	screen.out = capture_start(&capture);
	table_finish(table, &screen);
	expect_captured(&capture, expected);
}

static void a_table_aligns_and_gives_up_bars_before_names(void **state)
{
	(void)state;
	expect_table((struct screen){ .columns = 36, .terminal = true },
	             "NAME                TIME\n"
	             "a_rather_long_name  10 s  ##########\n"
	             "日本\\n               5 s  #####\n");
	expect_table((struct screen){ .columns = 80 },
	             "NAME                TIME\n"
	             "a_rather_long_name  10 s\n"
	             "日本\\n               5 s\n");
	expect_table((struct screen){ .columns = 18, .terminal = true },
	             "NAME          TIME\n"
	             "a_rath...ame  10 s\n"
	             "日本\\n         5 s\n");
	expect_table((struct screen){ .columns = 17, .terminal = true },
	             "NAME\na_rather_l...name\n日本\\n\n");
}

static void lines_are_cut_and_paragraphs_wrapped(void **state)
{
	struct capture capture;
	struct screen screen = { .out = capture_start(&capture),
		                 .columns = 10 };

	(void)state;
	screen_line(&screen, STYLE_BAD, "%s", "0123456789x");
	assert_int_equal(screen_paragraph(&screen, STYLE_PLAIN,
	                                  "one two three 0123456789x"),
	                 4);
	screen_item(&screen, "one two three");
	expect_captured(&capture, "0123456...\none two\nthree\n0123456789\nx\n"
	                          "- one two\n  three\n");
}

static void shell_words_are_quoted_only_as_needed(void **state)
{
	const char *const words[] = { "-DX=1", "",        "a b",
		                      "it's",  "\033'\n", NULL };
	struct buffer text = { 0 };

	(void)state;
	shell_words_add(&text, words);
	assert_string_equal(text.data,
	                    "-DX=1 '' 'a b' 'it'\\''s' $'\\x1b\\x27\\n'");
	buffer_release(&text);
}

static void json_is_valid_and_inert_whatever_it_is_given(void **state)
{
	struct capture capture;
	struct json_writer json = { .out = capture_start(&capture) };

	(void)state;
	json_begin_object(&json, NULL);
	json_string(&json, "\"", "</b>\\\n\033\xff\xe2\x80\xa8é");
	json_begin_array(&json, "unknown");
	json_string(&json, NULL, NULL);
	json_integer(&json, NULL, UNKNOWN);
	json_id(&json, NULL, NONE);
	json_real(&json, NULL, NAN);
	json_end_array(&json);
	json_strings(&json, "empty", (const char *const[]){ NULL });
	json_integer(&json, "least", -INT64_MAX);
	json_real(&json, "half", 0.5);
	json_end_object(&json);
	expect_captured(&capture,
	                "{\"\\\"\":\"\\u003c/b>\\\\\\n\\u001b\\ufffd\\u2028é\","
	                "\"unknown\":[null,null,null,null],\"empty\":[],"
	                "\"least\":-9223372036854775807,\"half\":0.5}\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(times_keep_three_digits_across_each_boundary),
		cmocka_unit_test(sizes_counts_and_shares_read_well),
		cmocka_unit_test(controls_and_stray_bytes_become_escapes),
		cmocka_unit_test(widths_are_right_in_any_locale),
		cmocka_unit_test(shortening_keeps_what_identifies),
		cmocka_unit_test(a_table_aligns_and_gives_up_bars_before_names),
		cmocka_unit_test(lines_are_cut_and_paragraphs_wrapped),
		cmocka_unit_test(shell_words_are_quoted_only_as_needed),
		cmocka_unit_test(json_is_valid_and_inert_whatever_it_is_given),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
