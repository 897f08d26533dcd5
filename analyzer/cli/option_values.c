#include "cli/options.h"

#include "base/buffer.h"
#include "model/classify/classify.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>

struct unit_suffix {
	const char *suffix;
	double factor;
};

/* K, M, G and T are powers of 1024, as for ulimit and systemd. */
static const struct unit_suffix size_units[] = {
	{ "", 1 },         { "B", 1 },        { "K", 0x1p10 },
	{ "M", 0x1p20 },   { "G", 0x1p30 },   { "T", 0x1p40 },
	{ "KiB", 0x1p10 }, { "MiB", 0x1p20 }, { "GiB", 0x1p30 },
	{ "TiB", 0x1p40 }, { "kB", 1e3 },     { "MB", 1e6 },
	{ "GB", 1e9 },     { "TB", 1e12 },    { 0 },
};

/* A bare number is microseconds, like the granularity. */
static const struct unit_suffix time_units[] = {
	{ "", 1e3 },   { "ns", 1 },  { "us", 1e3 },   { "µs", 1e3 },
	{ "ms", 1e6 }, { "s", 1e9 }, { "min", 60e9 }, { 0 },
};

static const struct unit_suffix plain_units[] = { { "", 1 },
	                                          { "%", 1 },
	                                          { 0 } };

static bool read_quantity(const char *text, const struct unit_suffix *units,
                          double *quantity)
{
	char *suffix;
	double number = strtod(text, &suffix);

	if (suffix == text || !isfinite(number) || number < 0)
		return false;
	suffix += *suffix == ' ';
	for (; units->suffix; units++) {
		if (strcasecmp(suffix, units->suffix) == 0) {
			*quantity = number * units->factor;
			return *quantity < (double)MEASURE_LIMIT;
		}
	}
	return false;
}

static int read_integer(int64_t *field, const char *value, int least,
                        struct error *err)
{
	char *end;

	errno = 0;
	*field = strtoll(value, &end, 10);
	if (!isdigit((unsigned char)*value) || *end || errno ||
	    *field < least || *field > INT32_MAX)
		return fail(err, "'%s' is not a whole number from %d to %d",
		            value, least, INT32_MAX);
	return 0;
}

int option_flag(void *field, const char *value, struct error *err)
{
	(void)value, (void)err;
	*(bool *)field = true;
	return 0;
}

int option_text(void *field, const char *value, struct error *err)
{
	(void)err;
	*(const char **)field = value;
	return 0;
}

int option_texts(void *field, const char *value, struct error *err)
{
	struct option_values *values = field;

	(void)err;
	VECTOR_PUSH(&values->list, value);
	return 0;
}

int option_count(void *field, const char *value, struct error *err)
{
	return read_integer(field, value, 0, err);
}

int option_positive(void *field, const char *value, struct error *err)
{
	return read_integer(field, value, 1, err);
}

int option_real(void *field, const char *value, struct error *err)
{
	if (!read_quantity(value, plain_units, field))
		return fail(err, "'%s' is not a number of 0 or more", value);
	return 0;
}

int option_size(void *field, const char *value, struct error *err)
{
	double bytes;

	if (!read_quantity(value, size_units, &bytes))
		return fail(err, "'%s' is not a size such as 512M or 16G",
		            value);
	*(int64_t *)field = (int64_t)(bytes + 0.5);
	return 0;
}

int option_duration(void *field, const char *value, struct error *err)
{
	double ns;

	if (!read_quantity(value, time_units, &ns))
		return fail(err, "'%s' is not a time such as 5ms or 2s", value);
	*(int64_t *)field = (int64_t)(ns + 0.5);
	return 0;
}

int option_role_name(void *field, const char *name, struct error *err)
{
	struct buffer roles = { 0 };

	if (role_parse(name, field))
		return 0;
	for (enum role role = 0; role < ROLE_COUNT; role++)
		buffer_format(&roles, "%s%s", role ? ", " : "",
		              role_name(role));
	fail(err, "'%s' is not one of the roles: %s", name, roles.data);
	buffer_release(&roles);
	return -1;
}

int option_role(void *field, const char *value, struct error *err)
{
	struct role_rules *rules = field;
	enum role role;

	/* The value points into argv, so we may split it in place. */
	char *equals = strrchr(value, '=');
	if (!equals || equals == value)
		return fail(err, "'%s' is not of the form GLOB=ROLE", value);
	if (option_role_name(&role, equals + 1, err) < 0)
		return -1;
	*equals = '\0';
	VECTOR_PUSH(&rules->list, (struct role_rule){ value, role });
	return 0;
}
