#ifndef PT_MARKERS_BASE_OUTPUT_H
#define PT_MARKERS_BASE_OUTPUT_H

/* Writes GC pauses, notes and attachments to the trace, without malloc. */

#include <stddef.h>
#include <stdint.h>

/* The total length of the GC pauses recorded so far. */
extern uint64_t gc_total_ns;

/* A pause of the whole process. `cause` may be NULL. */
void gc_record(uint64_t start_ns, uint64_t wall_ns, const char *name,
               const char *cause);

/* Records a sentence for the report, which prints duplicates only once. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

/* Like note(), but uses little stack and is safe in a signal handler. */
void note_text(const char *sentence);

/* Stores a compiler's own profile, of any size, for the analyzer to import. */
void attach(const void *data, size_t size);

#endif
