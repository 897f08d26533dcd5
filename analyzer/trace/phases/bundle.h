#ifndef PT_TRACE_PHASES_BUNDLE_H
#define PT_TRACE_PHASES_BUNDLE_H

#include "trace/phases/phase_records.h"

/* `record` is valid during the call. */
typedef void record_visitor(const struct raw_record *record, void *context);

/* Visits the records in a BUNDLE record, up to the first malformed one. */
void bundle_each(const struct raw_record *bundle, record_visitor *visit,
                 void *context);

#endif
