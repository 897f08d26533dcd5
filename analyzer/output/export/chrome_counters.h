#ifndef PT_OUTPUT_EXPORT_CHROME_COUNTERS_H
#define PT_OUTPUT_EXPORT_CHROME_COUNTERS_H

#include "output/export/chrome_events.h"

/* Memory by host, RSS around phases by lane, and busy cores. */
void chrome_write_counters(struct chrome *chrome);

#endif
