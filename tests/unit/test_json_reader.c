#include "base/buffer.h"
#include "base/memory.h"
#include "io/json_reader.h"
#include "unit/unit.h"

#include <stdlib.h>

static const char *transcribe(void *context, const struct json_token *token)
{
	buffer_format(context, "%c%u%.*s ", "{[.ksnc"[token->kind],
	              token -> depth, (int)token -> text.size,
	              token->text.data);
	return bytes_equal(token->text, "stop") ? "told to" : NULL;
}

/* `result` gets the tokens or, on failure, the message. */
static enum json_outcome read_text(const char *text, size_t size,
                                   struct buffer *result)
{
	/* An exact copy, so that the sanitizer sees a read past its end. */
	char *copy = memcpy(allocate(size, 1), text, size);
	struct input *in = input_open_memory("f", (struct bytes){ copy, size });
	struct error err;

	buffer_truncate(result, 0);
	enum json_outcome outcome = json_read(in, transcribe, result, &err);
	if (outcome == JSON_FAILED) {
		buffer_truncate(result, 0);
		buffer_add_text(result, err.message);
	}
	input_close(in);
	free(copy);
	return outcome;
}

static void expect(const char *text, enum json_outcome outcome,
                   const char *expected)
{
	struct buffer result = { 0 };

	assert_int_equal(read_text(text, strlen(text), &result), outcome);
	assert_string_equal(buffer_text(&result), expected);
	buffer_release(&result);
}

static void tokens_come_with_their_depth(void **state)
{
	(void)state;
	expect(" {\"a\" :\r\n[-1.5e+3, true,null,\"\"],\t\"b\":{}}\n",
	       JSON_COMPLETE,
	       "{0 k1a [1 n2-1.5e+3 c2true c2null s2 .1 k1b {1 .1 .0 ");
}

static void strings_are_unescaped(void **state)
{
	(void)state;
	expect("\"\\\"\\\\\\/\\t\\u0041\\u00e9\\u21AF\\ud83d\\ude00\"",
	       JSON_COMPLETE, "s0\"\\/\tAé↯😀 ");
	expect("\"\\ud83d\\u0041\\ude00\"", JSON_COMPLETE, "s0\ufffdA\ufffd ");
	expect("\"no UTF-8: \xff\xa2\xdc\x80 at all\"", JSON_COMPLETE,
	       "s0no UTF-8: \xff\xa2\xdc\x80 at all ");
}

static void faults_are_placed(void **state)
{
	static const char *const cases[][2] = {
		{ "[1,]", "line 1, byte 3: expected a JSON value" },
		{ "[1\n2]", "line 2, byte 3: expected ',' or ']'" },
		{ "{\"a\":1]", "line 1, byte 6: expected ',' or '}'" },
		{ "{a:1}", "line 1, byte 1: expected a key in quotes" },
		{ "{\"a\" 1}", "line 1, byte 5: expected ':'" },
		{ "[1.]", "line 1, byte 3: a number lacks a digit" },
		{ "[trux]", "line 1, byte 4: expected a JSON value" },
		{ "[\"\\x\"]",
		  "line 1, byte 3: an unknown escape in a string" },
		{ "[\"\\u12\"]", "line 1, byte 6: \\u lacks its four digits" },
		{ "[\"0123\t456789\"]",
		  "line 1, byte 6: a control character in a string" },
		{ "[] []", "line 1, byte 3: more follows the end of the JSON" },
		{ "[\"stop\"]", "line 1, byte 6: told to" },
	};
	struct buffer message = { 0 };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		buffer_truncate(&message, 0);
		buffer_format(&message, "f: %s", cases[i][1]);
		expect(cases[i][0], JSON_FAILED, message.data);
	}
	buffer_release(&message);
}

static void every_cut_gives_the_tokens_before_it(void **state)
{
	static const char text[] =
		"{\"a long "
		"key\":[12.5e-1,false,\"x\\n\\ud83d\\ude00\"],\"b\":-7}";
	struct buffer whole = { 0 }, part = { 0 };

	(void)state;
	assert_int_equal(read_text(text, strlen(text), &whole), JSON_COMPLETE);
	for (size_t size = 0; size < strlen(text); size++) {
		assert_int_equal(read_text(text, size, &part), JSON_CUT_SHORT);
		assert_memory_equal(buffer_text(&part), whole.data, part.size);
	}
	assert_int_equal(read_text("[\"cut\r\n", 7, &part), JSON_CUT_SHORT);
	assert_int_equal(read_text("[1,\0\0", 5, &part), JSON_CUT_SHORT);
	buffer_release(&whole);
	buffer_release(&part);
}

static void nesting_is_limited(void **state)
{
	char text[JSON_MAX_DEPTH + 1];
	struct buffer result = { 0 };

	(void)state;
	memset(text, '[', sizeof text);
	assert_int_equal(read_text(text, JSON_MAX_DEPTH, &result),
	                 JSON_CUT_SHORT);
	assert_int_equal(read_text(text, sizeof text, &result), JSON_FAILED);
	buffer_release(&result);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tokens_come_with_their_depth),
		cmocka_unit_test(strings_are_unescaped),
		cmocka_unit_test(faults_are_placed),
		cmocka_unit_test(every_cut_gives_the_tokens_before_it),
		cmocka_unit_test(nesting_is_limited),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
