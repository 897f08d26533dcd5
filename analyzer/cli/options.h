#ifndef PT_CLI_OPTIONS_H
#define PT_CLI_OPTIONS_H

#include "base/vector.h"
#include "cli/command.h"
#include "load/load.h"

/* The values of an option that may be repeated. */
struct option_values {
	VECTOR(const char *) list;
};

/* Parsers for the usual types of field. */
option_parser option_flag;      /* bool */
option_parser option_text;      /* const char * */
option_parser option_texts;     /* struct option_values */
option_parser option_count;     /* int64_t: 0 or more */
option_parser option_positive;  /* int64_t: 1 or more */
option_parser option_real;      /* double: 0 or more */
option_parser option_size;      /* int64_t: bytes, from 16G, 512MiB or 2GB */
option_parser option_duration;  /* int64_t: ns, from 2s, 5ms or 100us */
option_parser option_role_name; /* enum role */
option_parser option_role;      /* struct role_rules */

/* The row of --role, for every command that reads processes. */
/* clang-format off */
#define ROLE_OPTION(settings, field) \
	{ "role", 0, "GLOB=ROLE", option_role, offsetof(settings, field), \
	  "give ROLE to the tools that match GLOB" }
/* clang-format on */

enum parse_outcome {
	PARSE_FAILED = -1,
	PARSE_DONE,
	PARSE_WANTS_HELP,
};

/* Fills `settings`, and gathers the operands at the front of `args`. */
enum parse_outcome options_parse(const struct command *command, char **args,
                                 void *settings, struct operands *operands,
                                 struct error *err);

/* The request for `files`, or for the default trace if there are none. */
struct load_request request_for(struct operands files,
                                const struct role_rules *rules);

#endif
