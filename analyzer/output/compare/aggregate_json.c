#include "io/json_writer.h"
#include "output/compare/aggregate.h"

static void write_location(struct json_writer *json,
                           const struct intervals *intervals, uint32_t interval)
{
	struct buffer location = { 0 };

	if (interval != NONE)
		interval_locate(&location, intervals, interval, "");
	json_string(json, "location", location.data);
	json_string(json, "within",
	            interval == NONE ? NULL
	                             : interval_owner(intervals, interval));
	buffer_release(&location);
}

static void write_ranking(struct json_writer *json, const char *key,
                          const struct aggregate *aggregate,
                          enum ranking ranking)
{
	const struct extremes *extremes = &aggregate->rankings[ranking];
	bool halved = ranking == SMALLEST_RANGES || ranking == LARGEST_RANGES;
	size_t count = extremes->list.count;

	json_begin_array(json, key);
	for (size_t i = 0; i < count; i++) {
		const struct extreme *entry =
			&extremes->list
				 .items[extremes->largest ? count - 1 - i : i];

		json_begin_object(json, NULL);
		if (halved && entry->value % 2)
			json_real(json, "value", (double)entry->value / 2);
		else
			json_integer(json, "value",
			             entry->value / (halved ? 2 : 1));
		json_integer(json, "occurrences", entry->occurrences);
		write_location(json, &aggregate->intervals,
		               entry->occurrences == 1 ? (uint32_t)entry->source
		                                       : NONE);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_outliers(struct json_writer *json,
                           const struct aggregate *aggregate)
{
	json_begin_array(json, "outliers");
	FOR_EACH (outlier, &aggregate->outliers) {
		json_begin_object(json, NULL);
		json_integer(json, "run", (int64_t)outlier->run + 1);
		json_string(json, "file",
		            aggregate->metrics.runs.items[outlier->run].source);
		json_integer(json, "value", outlier->length);
		json_integer(json, "others", outlier->others.median);
		write_location(json, &aggregate->intervals, outlier->interval);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_unmatched(struct json_writer *json,
                            const struct aggregate *aggregate)
{
	const struct intervals *intervals = &aggregate->intervals;

	json_begin_array(json, "leftovers");
	FOR_EACH (unmatched, &aggregate->matching.subtrees) {
		const struct union_span *span =
			&intervals->spans.items[unmatched->span];

		json_begin_object(json, NULL);
		json_string(json, "name", span->label);
		json_string(json, "parent",
		            span->parent
		                    ? intervals->spans.items[span->parent].label
		                    : NULL);
		json_string(json, "within",
		            span_owner(intervals, unmatched->span));
		json_integer(json, "runs", span->runs);
		json_integer(json, "intervals", unmatched->intervals);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_spreads(struct json_writer *json, const char *key,
                          const struct aggregate *aggregate, enum row_kind kind)
{
	struct row_spreads spreads = aggregate_spreads(aggregate, kind);

	json_begin_array(json, key);
	FOR_EACH (row, &spreads.rows) {
		json_begin_object(json, NULL);
		json_string(json,
		            kind == ROW_PHASE ? "name" : row_kind_name(kind),
		            row->name);
		json_integer(json, "runs", (int64_t)row->spread.count);
		json_integer(json, "min", row->spread.min);
		json_integer(json, "median", row->spread.median);
		json_integer(json, "max", row->spread.max);
		json_end_object(json);
	}
	json_end_array(json);
	VECTOR_RELEASE(&spreads.rows);
}

static void write_totals(struct json_writer *json,
                         const struct aggregate *aggregate)
{
	int64_t *totals = aggregate_totals(aggregate);

	json_begin_array(json, "totals");
	for (size_t run = 0; run < aggregate->metrics.runs.count; run++)
		json_integer(json, NULL, totals[run]);
	json_end_array(json);
	free(totals);
}

void write_aggregate_json(FILE *out, const struct aggregate *aggregate)
{
	struct json_writer json = { .out = out };

	json_begin_object(&json, NULL);
	json_integer(&json, "schema", 1);
	json_integer(&json, "runs", (int64_t)aggregate->metrics.runs.count);
	json_string(&json, "unit",
	            aggregate->counter ? aggregate->counter : "ns");
	json_integer(&json, "intervals",
	             (int64_t)aggregate->matching.matched.count);
	json_integer(&json, "unmatched", aggregate->matching.unmatched);
	write_ranking(&json, "smallest_durations", aggregate,
	              SMALLEST_DURATIONS);
	write_ranking(&json, "largest_durations", aggregate, LARGEST_DURATIONS);
	write_ranking(&json, "smallest_variances", aggregate, SMALLEST_RANGES);
	write_ranking(&json, "largest_variances", aggregate, LARGEST_RANGES);
	write_outliers(&json, aggregate);
	write_unmatched(&json, aggregate);
	write_totals(&json, aggregate);
	write_spreads(&json, "roles", aggregate, ROW_ROLE);
	write_spreads(&json, "tools", aggregate, ROW_TOOL);
	write_spreads(&json, "phases", aggregate, ROW_PHASE);
	json_end_object(&json);
}
