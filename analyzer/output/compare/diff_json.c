#include "base/numbers.h"
#include "io/json_writer.h"
#include "output/compare/diff.h"

struct listed_change {
	const struct compared_row *row;
	enum metric metric;
};

/* Wall and CPU time rank together. */
static enum metric scale_of(enum metric metric)
{
	return metric == METRIC_CPU ? METRIC_WALL : metric;
}

static int compare_listed(const void *left, const void *right)
{
	const struct listed_change *a = left, *b = right;
	int64_t a_size = llabs(change_amount(&a->row->changes[a->metric]));
	int64_t b_size = llabs(change_amount(&b->row->changes[b->metric]));

	if (scale_of(a->metric) != scale_of(b->metric))
		return COMPARE(scale_of(a->metric), scale_of(b->metric));
	if (a_size != b_size)
		return COMPARE(b_size, a_size);
	return a->row != b->row ? COMPARE(a->row, b->row)
	                        : COMPARE(a->metric, b->metric);
}

static const char *metric_key(const struct comparison *comparison,
                              enum metric metric)
{
	static const char *const keys[] = {
		[METRIC_WALL] = "wall_ns",
		[METRIC_CPU] = "cpu_ns",
		[METRIC_RSS] = "max_rss_bytes",
	};
	return metric == METRIC_COUNTER ? comparison->counter : keys[metric];
}

/* `sides` has the overall rows, and self time only serves to rank. */
static bool is_listed(const struct compared_row *row, enum metric metric)
{
	return row->changes[metric].measured && row->kind != ROW_OVERALL &&
	       metric != METRIC_SELF;
}

static void write_changes(struct json_writer *json,
                          const struct comparison *comparison)
{
	VECTOR(struct listed_change) list = { 0 };

	FOR_EACH (row, &comparison->rows) {
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
			if (is_listed(row, metric))
				VECTOR_PUSH(&list, (struct listed_change){
							   row, metric });
		}
	}
	VECTOR_SORT(&list, compare_listed);

	json_begin_array(json, "changes");
	FOR_EACH (entry, &list) {
		const struct change *change =
			&entry->row->changes[entry->metric];

		json_begin_object(json, NULL);
		json_string(json, "kind", row_kind_name(entry->row->kind));
		json_string(json, "name", entry->row->name);
		json_string(json, "metric",
		            metric_key(comparison, entry->metric));
		json_integer(json, "before", change->before.median);
		json_integer(json, "after", change->after.median);
		json_boolean(json, "significant", change->significant);
		json_end_object(json);
	}
	json_end_array(json);
	VECTOR_RELEASE(&list);
}

static const char *verdict_key(const struct comparison *comparison)
{
	static const char *const keys[] = {
		[VERDICT_SAME] = "same",
		[VERDICT_SLOWER] = "slower",
		[VERDICT_FASTER] = "faster",
	};
	return keys[comparison->verdict];
}

static void write_pair(struct json_writer *json,
                       const struct comparison *comparison)
{
	json_string(json, "verdict", verdict_key(comparison));
	json_string(json, "metric",
	            metric_key(comparison, comparison->headline));
	json_boolean(json, "judged", comparison->judged);
	json_integer(json, "runs_before", (int64_t)comparison->before.runs);
	json_integer(json, "runs_after", (int64_t)comparison->after.runs);
	write_changes(json, comparison);
}

static void write_side(struct json_writer *json, const struct diff_view *view,
                       const struct side *side)
{
	const struct comparison *comparison = &side->comparison;
	const struct metrics_run *first = side->metrics.runs.items;
	struct side_medians medians = side_medians(side);

	json_begin_object(json, NULL);
	json_string(json, "name", side->name);
	json_integer(json, "runs", first ? (int64_t)comparison->after.runs : 0);
	json_integer(json, "wall_ns", medians.wall_ns);
	json_integer(json, "cpu_ns", medians.cpu_ns);
	json_integer(json, "linker_wait_ns", medians.linker_wait_ns);
	json_integer(json, "peak_bytes", medians.peak_bytes);
	json_string(json, "verdict", first ? verdict_key(comparison) : NULL);
	json_boolean(json, "judged", first && comparison->judged);
	if (view->layout == LAYOUT_LINKS) {
		json_integer(json, "output_bytes", side->output_bytes);
		json_string(json, "error", side->failure);
	} else if (first) {
		json_string(json, "file", first->source);
		json_string(json, "label", first->label);
		json_string(json, "date",
		            known(first->unix_ns)
		                    ? iso_date(first->unix_ns).text
		                    : NULL);
	}
	json_end_object(json);
}

void write_diff_json(FILE *out, const struct diff_view *view)
{
	const struct sides *sides = view->sides;
	struct json_writer json = { .out = out };

	json_begin_object(&json, NULL);
	json_integer(&json, "schema", 1);
	if (view->layout == LAYOUT_LINKS)
		json_string(&json, "flag", view->flag);
	else
		json_boolean(&json, "regression",
		             sides_have_regression(sides, view->gate));
	if (view->layout != LAYOUT_LINKS && sides->list.count == 2)
		write_pair(&json, &sides->list.items[1].comparison);
	json_begin_array(&json, "sides");
	FOR_EACH (side, &sides->list)
		write_side(&json, view, side);
	json_end_array(&json);
	json_end_object(&json);
}
