#ifndef PT_ANALYSIS_CODE_HEADERS_H
#define PT_ANALYSIS_CODE_HEADERS_H

/* What headers and #include lines cost, over all compiles. */

#include "base/buffer.h"
#include "model/run.h"

enum {
	MAX_CHAINS = 3
};

/* One way to reach a header from a source file. */
struct include_chain {
	const char *path;
	uint32_t
		outer; /* the chain to its includer; NONE if that is a source */
	uint32_t count; /* how often the header was parsed this way */
	int64_t total_ns;
};

struct header_total {
	const char *path;
	int64_t count;    /* of compiles that parsed it */
	int64_t total_ns; /* with the headers that it had parsed */
	int64_t self_ns;
	uint32_t chains[MAX_CHAINS]; /* the commonest first, then NONE */
	bool direct;                 /* the project's own files include it */
};

/* An #include in one of the project's own files. */
struct include_line {
	const char *includer; /* a header's path, a source's unit, or NULL */
	const char *path;
	uint32_t line;    /* or 0 */
	bool upper_bound; /* other includes of its headers may be unknown */
	int64_t count;    /* of compiles in which it had the header parsed */
	int64_t total_ns;
	int64_t saving_ns; /* compile time, if this line alone were removed */
};

struct headers {
	VECTOR(struct header_total) list;  /* by total time */
	VECTOR(struct include_line) lines; /* by saving */
	VECTOR(struct include_chain) chains;
	int64_t compiles;
};

/* Borrows the run's strings. Release the result with headers_release(). */
struct headers headers_of(const struct run *run);

/* The time to parse a header and all that it needs, over all compiles. */
int64_t header_reach_ns(const struct run *run, const char *path);

/* The path as people write it: from the build's directory, if it is inside. */
const char *header_name(const struct run *run, const char *path);

/* Appends where the #include is, such as "db/db.h:12". */
void add_include_place(struct buffer *into, const struct run *run,
                       const struct include_line *line);

void headers_release(struct headers *headers);

#endif
