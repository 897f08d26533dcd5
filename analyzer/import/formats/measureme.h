#ifndef PT_IMPORT_FORMATS_MEASUREME_H
#define PT_IMPORT_FORMATS_MEASUREME_H

/*
 * The container of rustc's self-profiles, in formats 8 and 9: interleaved pages
 * of three streams, which hold events, strings and an index of strings.
 */

#include "base/buffer.h"
#include "base/map.h"
#include "io/input.h"

#define MEASUREME_MAGIC "MMPD"

#define MEASUREME_METADATA_ID UINT64_C(100000001)

enum measureme_stream {
	MEASUREME_EVENTS,
	MEASUREME_STRINGS,
	MEASUREME_INDEX,
	MEASUREME_STREAMS,
};

struct measureme {
	const char *name;
	size_t id_size; /* of a string's id */
	struct buffer streams[MEASUREME_STREAMS];
	struct map entries;      /* of the index, by virtual id */
	uint64_t budget;         /* bytes that strings may still expand to */
	bool strings_may_follow; /* their last page was a full one */
	bool cut_short;
};

struct measureme_event {
	uint64_t kind;  /* a string's id */
	uint64_t label; /* a string's id */
	uint32_t thread;
	bool is_interval;
	int64_t start;
	int64_t end;
};

/* Returns 0, or -1 with `err` filled. Release the file in either case. */
int measureme_read(struct measureme *file, struct input *in, struct error *err);

size_t measureme_event_count(const struct measureme *file);
struct measureme_event measureme_event(const struct measureme *file, size_t at);

/*
 * Appends the string with this id, or as much of it as the file has. A string
 * may refer to other strings, which are expanded. Returns 0, or -1 with `err`
 * filled.
 */
int measureme_string(struct measureme *file, uint64_t id, struct buffer *text,
                     struct error *err);

void measureme_release(struct measureme *file);

#endif
