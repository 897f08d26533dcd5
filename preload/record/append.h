#ifndef PT_RECORD_APPEND_H
#define PT_RECORD_APPEND_H

/*
 * Appends records to a trace, keeping no descriptor. A failure loses those
 * records and nothing else: it raises no signal and leaves errno alone.
 */

#include "format/record.h"

/* Appends sealed records to the file at `path` with a single write. */
void append_to(const char *path, const void *records, size_t size);

/* Appends to `path` the CANCEL of the record with this stamp. */
void cancel_record(const char *path, struct pt_stamp stamp);

/*
 * Sets the trace file for the functions below, and the view (record/view.h)
 * outside which that file is never created. Neither is copied.
 */
void trace_select(const char *path, const char *view);

void trace_append(const void *records, size_t size);

/* Seals and appends one record, whose body may be followed by `text`. */
void trace_record(enum pt_kind kind, const void *body, size_t size,
                  const char *text);

/*
 * Keeps records in memory until the next append or trace_flush(). So a root
 * process that starts nothing leaves no file, even if killed. Start-up only.
 */
void trace_hold(const void *records, size_t size);
void trace_flush(void);

#endif
