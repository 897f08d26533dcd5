#ifndef PT_OUTPUT_EXPORT_CHROME_EVENTS_H
#define PT_OUTPUT_EXPORT_CHROME_EVENTS_H

/* Chrome's Trace Event Format. Its pid is our host, and its tid our track. */

#include "base/buffer.h"
#include "io/json_writer.h"
#include "output/export/export.h"
#include "output/export/thread_labels.h"
#include "output/export/tracks.h"

/*
 * Times are rounded down to eighths of a microsecond. A double holds those
 * exactly, so a reader that adds `ts` and `dur` finds no false overlap.
 */
enum {
	CHROME_TICK_NS = 125
};

struct chrome {
	const struct export_job *job;
	const struct run *run;
	struct json_writer json;
	struct slices slices;
	struct tracks tracks;
	struct thread_labels threads;
	struct buffer text; /* scratch */
};

static inline double chrome_time(int64_t ns)
{
	int64_t ticks = ns / CHROME_TICK_NS;
	return (double)(ticks * CHROME_TICK_NS) / (double)MICROSECOND;
}

/* Opens an event's object. `track` may be NONE. */
static inline void chrome_begin_event(struct chrome *chrome, const char *type,
                                      const char *name, uint32_t host,
                                      uint32_t track)
{
	json_begin_object(&chrome->json, NULL);
	json_string(&chrome->json, "ph", type);
	json_string(&chrome->json, "name", name);
	json_integer(&chrome->json, "pid", host + 1);
	json_integer(&chrome->json, "tid", track == NONE ? 0 : track + 1);
}

/* Closes an event's "args", and the event. */
static inline void chrome_end_args(struct chrome *chrome)
{
	json_end_object(&chrome->json);
	json_end_object(&chrome->json);
}

#endif
