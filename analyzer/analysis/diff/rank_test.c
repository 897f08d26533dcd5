#include "analysis/diff/rank_test.h"

#include "base/macros.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
	SCORE_SCALE = 32, /* scores are whole numbers, so sums can be counted */
	MAX_EXACT = 24,   /* values; for more, use the normal distribution */
};

/* Nearer to the mean than this, p is large, and need not be exact. */
#define MIN_EXACT_SIGMA 1.0

struct ranked {
	int64_t value;
	int64_t score;
	bool after;
};

static int compare_ranked(const void *left, const void *right)
{
	return COMPARE(((const struct ranked *)left)->value,
	               ((const struct ranked *)right)->value);
}

static void assign_scores(struct ranked *all, size_t count)
{
	qsort(all, count, sizeof *all, compare_ranked);
	for (size_t first = 0, end = 0; first < count; first = end) {
		double sum = 0;

		for (; end < count && all[end].value == all[first].value; end++)
			sum += sqrt((double)end + 0.5);
		for (size_t i = first; i < end; i++)
			all[i].score = llround(SCORE_SCALE * sum /
			                       (double)(end - first));
	}
}

/* The two-sided p of a score sum, among all subsets of `chosen` values. */
static double exact_p(const struct ranked *all, size_t count, size_t chosen,
                      int64_t observed)
{
	size_t width = chosen * (size_t)all[count - 1].score + 1;
	/* ways[k * width + sum]: the subsets of k values with that sum. */
	uint32_t *ways = ALLOCATE(uint32_t, (chosen + 1) * width);
	double below = 0, above = 0, total = 0;

	ways[0] = 1;
	for (size_t i = 0; i < count; i++) {
		size_t score = (size_t)all[i].score;

		for (size_t k = MIN(i + 1, chosen); k > 0; k--) {
			for (size_t sum = score; sum <= k * score; sum++)
				ways[k * width + sum] +=
					ways[(k - 1) * width + sum - score];
		}
	}
	for (size_t sum = 0; sum < width; sum++) {
		double found = ways[chosen * width + sum];

		total += found;
		below += (int64_t)sum <= observed ? found : 0;
		above += (int64_t)sum >= observed ? found : 0;
	}
	free(ways);
	return fmin(1, 2 * fmin(below, above) / total);
}

static struct rank_result test_scores(const struct ranked *all, size_t count,
                                      size_t chosen)
{
	double n = (double)count, k = (double)chosen, mean = 0, squares = 0;
	int64_t observed = 0;

	for (size_t i = 0; i < count; i++) {
		mean += (double)all[i].score / n;
		observed += all[i].after ? all[i].score : 0;
	}
	for (size_t i = 0; i < count; i++)
		squares += pow((double)all[i].score - mean, 2);

	double sigma = sqrt(squares * k * (n - k) / (n * (n - 1)));
	double z = ((double)observed - k * mean) / sigma;
	return (struct rank_result){
		.p = count > MAX_EXACT || fabs(z) < MIN_EXACT_SIGMA
		             ? erfc(fabs(z) / M_SQRT2)
		             : exact_p(all, count, chosen, observed),
		.direction = COMPARE(z, 0),
	};
}

struct rank_result rank_test(const int64_t *before, size_t before_count,
                             const int64_t *after, size_t after_count)
{
	struct rank_result result = { 1, 0 };
	size_t count = before_count + after_count;

	if (before_count == 0 || after_count == 0)
		return result;

	struct ranked *all = ALLOCATE(struct ranked, count);
	for (size_t i = 0; i < before_count; i++)
		all[i].value = before[i];
	for (size_t i = 0; i < after_count; i++)
		all[before_count + i] = (struct ranked){ after[i], 0, true };
	assign_scores(all, count);
	if (all[0].score != all[count - 1].score)
		result = test_scores(all, count, after_count);
	free(all);
	return result;
}

/* Symmetric: swapping the arguments changes only the sign. */
static double relative_change(int64_t before, int64_t after)
{
	double from = (double)MAX(before, 1), to = (double)MAX(after, 1);

	return (to - from) / (to + from);
}

struct rank_result paired_test(const int64_t *before, const int64_t *after,
                               size_t count)
{
	double changes[MAX_PAIRS], total = 0;
	unsigned as_extreme = 0;

	for (size_t i = 0; i < count; i++)
		total += changes[i] = relative_change(before[i], after[i]);
	for (unsigned swaps = 0; swaps < 1U << count; swaps++) {
		double sum = 0;

		for (size_t i = 0; i < count; i++)
			sum += swaps >> i & 1 ? -changes[i] : changes[i];
		/* Rounding must not break a tie. */
		as_extreme += fabs(sum) >= fabs(total) - 1e-12;
	}
	return (struct rank_result){ (double)as_extreme / (1U << count),
		                     COMPARE(total, 0) };
}

struct family_totals {
	size_t count;
	double variance;
};

static double weight_of(const struct hypothesis *hypothesis,
                        const struct family_totals *totals)
{
	return 1 / (double)totals->count +
	       (totals->variance > 0 ? hypothesis->variance / totals->variance
	                             : 0);
}

static int compare_weighted_p(const void *left, const void *right, void *totals)
{
	const struct hypothesis *a = left, *b = right;

	return COMPARE(a->p / weight_of(a, totals),
	               b->p / weight_of(b, totals));
}

void holm_correct(struct hypothesis *family, size_t count)
{
	struct family_totals totals = { count, 0 };
	double remaining = 0;
	bool rejecting = true;

	if (count == 0)
		return;
	for (size_t i = 0; i < count; i++)
		totals.variance += family[i].variance;
	for (size_t i = 0; i < count; i++)
		remaining += weight_of(&family[i], &totals);
	qsort_r(family, count, sizeof *family, compare_weighted_p, &totals);
	for (size_t i = 0; i < count; i++) {
		double weight = weight_of(&family[i], &totals);

		rejecting &=
			family[i].p * remaining <= SIGNIFICANCE_LEVEL * weight;
		*family[i].significant = rejecting;
		remaining -= weight;
	}
}
