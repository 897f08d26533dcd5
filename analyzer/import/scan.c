#include "import/scan.h"

#include "base/measure.h"

enum {
	/* More digits than any 64-bit number has. */
	LARGEST_EXPONENT = 1000
};

/* `digits` times ten to the power of `exponent`. */
struct decimal {
	uint64_t digits;
	int64_t exponent;
};

static bool take(struct bytes *at, char character)
{
	if (at->size == 0 || at->data[0] != character)
		return false;
	*at = bytes_after(*at, 1);
	return true;
}

static bool at_digit(struct bytes at)
{
	return at.size > 0 && is_digit(at.data[0]);
}

size_t scan_blanks(struct bytes *at)
{
	size_t count = 0;

	while (count < at->size && is_blank(at->data[count]))
		count++;
	*at = bytes_after(*at, count);
	return count;
}

bool scan_text(struct bytes *at, const char *text)
{
	scan_blanks(at);

	struct bytes rest = *at;
	for (; *text; text++) {
		if (*text == ' ')
			scan_blanks(&rest);
		else if (!take(&rest, *text))
			return false;
	}
	*at = rest;
	return true;
}

/* Digits that do not fit in 64 bits are dropped. */
static inline void take_digits(struct bytes *at, struct decimal *number,
                               bool fraction)
{
	struct decimal sum = *number;
	struct bytes rest = *at;

	for (; at_digit(rest); rest = bytes_after(rest, 1)) {
		bool fits = sum.digits < UINT64_MAX / 10;
		if (fits)
			sum.digits = sum.digits * 10 +
			             (unsigned)(rest.data[0] - '0');
		sum.exponent += !fits - fraction;
	}
	*number = sum;
	*at = rest;
}

static void take_exponent(struct bytes *at, struct decimal *number)
{
	struct bytes rest = *at;
	struct decimal power = { 0 };

	if (!take(&rest, 'e') && !take(&rest, 'E'))
		return;
	bool negative = !take(&rest, '+') && take(&rest, '-');
	if (!at_digit(rest))
		return;
	take_digits(&rest, &power, false);

	int64_t size = (int64_t)MIN(power.digits, (uint64_t)LARGEST_EXPONENT);
	number->exponent += negative ? -size : size;
	*at = rest;
}

static bool round_to_integer(struct decimal number, int64_t *value)
{
	for (; number.exponent > 0 && number.digits; number.exponent--) {
		if (__builtin_mul_overflow(number.digits, 10, &number.digits))
			return false;
	}
	for (; number.exponent < 0 && number.digits; number.exponent++) {
		bool up = number.exponent == -1 && number.digits % 10 >= 5;
		number.digits = number.digits / 10 + up;
	}
	if (number.digits > INT64_MAX)
		return false;
	*value = (int64_t)number.digits;
	return true;
}

bool scan_integer(struct bytes *at, int64_t *value)
{
	struct decimal number = { 0 };

	scan_blanks(at);
	struct bytes rest = *at;
	take_digits(&rest, &number, false);
	if (!at_digit(*at) || !round_to_integer(number, value))
		return false;
	*at = rest;
	return true;
}

bool scan_number(struct bytes *at, enum scale scale, int64_t *value)
{
	struct decimal number = { .exponent = scale };

	scan_blanks(at);
	struct bytes rest = *at;
	bool negative = !take(&rest, '+') && take(&rest, '-');
	if (!at_digit(rest))
		return false;
	take_digits(&rest, &number, false);
	if (take(&rest, '.'))
		take_digits(&rest, &number, true);
	take_exponent(&rest, &number);
	if (!round_to_integer(number, value))
		return false;
	if (negative)
		*value = -*value;
	*at = rest;
	return true;
}

static bool scan_within(struct bytes *at, enum scale scale, int64_t least,
                        int64_t *value)
{
	struct bytes rest = *at;
	int64_t number;

	if (!scan_number(&rest, scale, &number) || number < least ||
	    number > MEASURE_LIMIT)
		return false;
	*value = number;
	*at = rest;
	return true;
}

bool scan_signed(struct bytes *at, enum scale scale, int64_t *value)
{
	return scan_within(at, scale, -MEASURE_LIMIT, value);
}

bool scan_unsigned(struct bytes *at, enum scale scale, int64_t *value)
{
	return scan_within(at, scale, 0, value);
}

bool starts_with_three_decimals(struct bytes text)
{
	struct bytes rest = text;
	int64_t ignored;

	return scan_number(&rest, AS_IS, &ignored) &&
	       rest.data - text.data > 4 && rest.data[-4] == '.';
}

bool scan_past(struct bytes *at, const char *text, struct bytes *before)
{
	const char *found = memmem(at->data, at->size, text, strlen(text));

	if (!found)
		return false;

	size_t distance = (size_t)(found - at->data);
	if (before)
		*before = (struct bytes){ at->data, distance };
	*at = bytes_after(*at, distance + strlen(text));
	return true;
}

bool bytes_contain(struct bytes bytes, const char *text)
{
	return scan_past(&bytes, text, NULL);
}

bool bytes_end(struct bytes bytes, const char *suffix)
{
	size_t length = strlen(suffix);

	return bytes.size >= length &&
	       bytes_start(bytes_after(bytes, bytes.size - length), suffix);
}

struct bytes bytes_trim(struct bytes bytes)
{
	scan_blanks(&bytes);
	while (bytes.size > 0 && is_blank(bytes.data[bytes.size - 1]))
		bytes.size--;
	return bytes;
}
