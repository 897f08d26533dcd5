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

static void write_changes(struct json_writer *json,
                          const struct comparison *comparison)
{
	VECTOR(struct listed_change) list = { 0 };

	FOR_EACH (row, &comparison->rows) {
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
			if (row->changes[metric].measured)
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

void write_diff_json(FILE *out, const struct diff_view *view)
{
	static const char *const verdicts[] = {
		[VERDICT_SAME] = "same",
		[VERDICT_SLOWER] = "slower",
		[VERDICT_FASTER] = "faster",
	};
	const struct comparison *comparison = view->comparison;
	struct json_writer json = { .out = out };

	json_begin_object(&json, NULL);
	json_integer(&json, "schema", 1);
	json_string(&json, "verdict", verdicts[comparison->verdict]);
	json_string(&json, "metric",
	            metric_key(comparison, comparison->headline));
	json_boolean(&json, "judged", comparison->judged);
	json_boolean(&json, "regression", is_regression(view));
	json_integer(&json, "runs_before", (int64_t)comparison->before.runs);
	json_integer(&json, "runs_after", (int64_t)comparison->after.runs);
	write_changes(&json, comparison);
	json_end_object(&json);
}
