#include "analysis/diff/sides.h"

struct side *sides_add(struct sides *sides, const char *name)
{
	return VECTOR_PUSH(
		&sides->list,
		(struct side){ .name = name, .output_bytes = UNKNOWN });
}

static void take_run(struct run *run, void *context)
{
	struct side *side = context;

	metrics_add(&side->metrics, run);
	run_work_add(&side->work, run);
	run_free(run);
}

static void empty(struct side *side)
{
	VECTOR_RELEASE(&side->comparison.rows);
	metrics_release(&side->metrics);
	side->metrics = (struct metrics_table){ 0 };
	side->work = (struct run_work){ 0 };
}

struct run_sink side_refill(struct side *side)
{
	empty(side);
	return (struct run_sink){ take_run, side };
}

const struct side *sides_baseline(const struct sides *sides)
{
	FOR_EACH (side, &sides->list) {
		if (has_runs(side))
			return side;
	}
	return NULL;
}

static bool is_judged(const struct sides *sides, const struct side *side)
{
	return has_runs(side) && side != sides_baseline(sides);
}

/* A level below the least p would hide even the plainest change. */
static double share_of_level(const struct sides *sides, const struct side *side,
                             double level)
{
	const double rounding = 1.001;
	double least = least_rank_p(sides_baseline(sides)->metrics.runs.count,
	                            side->metrics.runs.count);
	size_t others = 0;

	FOR_EACH (other, &sides->list)
		others += is_judged(sides, other);
	return MAX(level / (double)MAX(others, 1),
	           MIN(level, least * rounding));
}

void sides_compare(struct sides *sides, bool by_clock, double level)
{
	FOR_EACH (side, &sides->list) {
		VECTOR_RELEASE(&side->comparison.rows);
		if (has_runs(side))
			side->comparison = compare_metrics(
				&sides_baseline(sides)->metrics, &side->metrics,
				by_clock, share_of_level(sides, side, level));
	}
}

const struct side *sides_fastest(const struct sides *sides)
{
	const struct side *fastest = NULL;

	FOR_EACH (side, &sides->list) {
		if (has_runs(side) &&
		    side->comparison.verdict == VERDICT_FASTER &&
		    (!fastest || side_medians(side).wall_ns <
		                         side_medians(fastest).wall_ns))
			fastest = side;
	}
	return fastest;
}

bool sides_have_regression(const struct sides *sides, const struct gate *gate)
{
	FOR_EACH (side, &sides->list) {
		if (is_judged(sides, side) &&
		    is_regression(&side->comparison, gate))
			return true;
	}
	return false;
}

bool sides_are_settled(const struct sides *sides, const struct gate *gate)
{
	FOR_EACH (side, &sides->list) {
		if (is_judged(sides, side) &&
		    !is_settled(&side->comparison, gate))
			return false;
	}
	return true;
}

int sides_check_gate(const struct sides *sides, const struct gate *gate,
                     struct error *err)
{
	if (gate->limit < 0)
		return 0;
	FOR_EACH (side, &sides->list) {
		if (run_work_check(&side->work, side->name, err) < 0 ||
		    (is_judged(sides, side) &&
		     check_gate(&side->comparison, gate, err) < 0))
			return -1;
	}
	return 0;
}

static int64_t median_of(const struct side *side, enum row_kind kind,
                         const char *name, enum metric metric)
{
	const struct compared_row *row =
		find_row(&side->comparison, kind, name);

	return row ? row->changes[metric].after.median : UNKNOWN;
}

struct side_medians side_medians(const struct side *side)
{
	return (struct side_medians){
		median_of(side, ROW_TOTAL, "total", METRIC_WALL),
		median_of(side, ROW_TOTAL, "total", METRIC_CPU),
		median_of(side, ROW_OVERALL, LINKER_WAIT_ROW, METRIC_WALL),
		median_of(side, ROW_OVERALL, PEAK_MEMORY_ROW, METRIC_RSS),
	};
}

void sides_release(struct sides *sides)
{
	FOR_EACH (side, &sides->list)
		empty(side);
	VECTOR_RELEASE(&sides->list);
}
