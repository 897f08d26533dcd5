#include "trace/phases/large_compiles.h"

#include "base/sort.h"
#include "format/bundle_records.h"
#include "format/include_records.h"
#include "model/merge.h"
#include "model/nesting.h"
#include "model/short_phases.h"
#include "trace/phases/symbols.h"

#include <malloc.h>

/* About half a million phases. A larger build keeps only so many. */
#define KEPT_BUNDLE_BYTES 2e7

enum {
	PROCESSES_PER_TRIM = 256
};

struct compile_loader {
	struct run *run;
	const struct trace_ids *ids;
	struct raw_record *records;
	double kept_share;
	VECTOR(struct raw_record) batch; /* of one process */
};

bool is_bulky_record(unsigned kind)
{
	return kind == PT_BUNDLE || kind == PT_INCLUDES ||
	       kind == PT_ATTACHMENT;
}

/* The kinds that add nothing to a run but threads, phases, includes and
 * profiles. */
static bool is_batched(unsigned kind)
{
	return is_bulky_record(kind) || kind == PT_THREAD || kind == PT_PHASE ||
	       kind == PT_PHASE_SUM || kind == PT_GC_PAUSE;
}

static uint32_t process_of(const struct trace_ids *ids,
                           const struct raw_record *record)
{
	const struct pt_stamp *stamp = (const void *)record->body;

	return map_get(&ids->images, stamp->process);
}

/* musl has no such call, and returns free memory by itself. */
static void trim_heap(void)
{
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

static void load_batch(struct compile_loader *loader, uint32_t process)
{
	struct run *compile = run_new(NULL);

	compile->monotonic_ns = loader->run->monotonic_ns;
	compile->processes = loader->run->processes;
	phase_records_load(compile, loader->ids, loader->batch.items,
	                   loader->batch.count);
	compile->processes = (typeof(compile->processes)){ 0 };
	if (loader->kept_share < 1) {
		phases_demangle(compile);
		phases_nest(compile);
		phases_sum_short(compile, loader->kept_share);
	}
	FOR_EACH (attachment, &compile->attachments)
		VECTOR_PUSH(&loader->run->attachments, *attachment)->data =
			arena_string(&loader->run->arena, attachment->data,
		                     attachment->size);

	struct run_part part = run_append(loader->run, compile);
	run_assign(loader->run, &part, process);
	FOR_EACH (record, &loader->batch) {
		if (is_bulky_record(record->kind))
			free((char *)record->body);
	}
	loader->batch.count = 0;
}

static void load_compiles(struct compile_loader *loader, size_t count)
{
	struct raw_record *records = loader->records;
	VECTOR(struct keyed) order = { 0 };
	struct map compilers = { 0 };
	size_t loaded = 0;

	for (uint32_t i = 0; i < count; i++) {
		uint32_t process = process_of(loader->ids, &records[i]);
		if (is_bulky_record(records[i].kind))
			map_put(&compilers, process, process);
	}
	for (uint32_t i = 0; i < count; i++) {
		uint32_t process = process_of(loader->ids, &records[i]);
		if (is_batched(records[i].kind) &&
		    map_get(&compilers, process) != NONE)
			VECTOR_PUSH(&order, (struct keyed){ process, i });
	}
	sort_by_key(order.items, order.count);
	FOR_EACH (item, &order) {
		VECTOR_PUSH(&loader->batch, records[item->index]);
		records[item->index] = (struct raw_record){ 0 };
		if (item < VECTOR_LAST(&order) && item[1].key == item->key)
			continue;
		load_batch(loader, (uint32_t)item->key);
		/* The model grows by mmap, so it cannot reuse what we freed. */
		if (++loaded % PROCESSES_PER_TRIM == 0)
			trim_heap();
	}
	VECTOR_RELEASE(&order);
	map_release(&compilers);
}

void large_compiles_load(struct run *run, const struct trace_ids *ids,
                         struct raw_record *records, size_t count)
{
	struct compile_loader loader = { .run = run,
		                         .ids = ids,
		                         .records = records };
	double bulky = 0, bundled = 0;

	for (size_t i = 0; i < count; i++) {
		bulky += is_bulky_record(records[i].kind) ? records[i].size : 0;
		bundled += records[i].kind == PT_BUNDLE ? records[i].size : 0;
	}
	if (bulky <= KEPT_BUNDLE_BYTES)
		return;
	loader.kept_share = KEPT_BUNDLE_BYTES / MAX(bundled, 1);
	load_compiles(&loader, count);
	VECTOR_RELEASE(&loader.batch);
}
