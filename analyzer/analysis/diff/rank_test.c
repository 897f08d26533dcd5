#include "analysis/diff/rank_test.h"

#include "base/macros.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
	SCORE_SCALE = 32, /* scores are whole numbers, so sums can be counted */
	MAX_EXACT = 24,   /* values; for more, use the normal distribution */
	MAX_EXACT_PAIRS = 64,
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

/* In billionths. Swapping the arguments changes only the sign. */
static int64_t relative_change(int64_t before, int64_t after)
{
	double from = (double)MAX(before, 1), to = (double)MAX(after, 1);

	return llround(1e9 * (to - from) / (to + from));
}

/* Scores are twice the ranks, so that those that ties share are whole. */
static void assign_ranks(struct ranked *all, size_t count)
{
	qsort(all, count, sizeof *all, compare_ranked);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && all[end].value == all[first].value)
			end++;
		for (size_t i = first; i < end; i++)
			all[i].score = (int64_t)(first + 1 + end);
	}
}

/* The chance that a random subset of the scores sums to at most `most`. */
static double subset_chance(const struct ranked *all, size_t count,
                            int64_t most)
{
	double *ways = ALLOCATE(double, (size_t)most + 1), total = 0;

	ways[0] = 1;
	for (size_t i = 0; i < count; i++) {
		for (int64_t sum = most; sum >= all[i].score; sum--)
			ways[sum] += ways[sum - all[i].score];
	}
	for (int64_t sum = 0; sum <= most; sum++)
		total += ways[sum];
	free(ways);
	return ldexp(total, -(int)count);
}

struct rank_result paired_test(const int64_t *before, const int64_t *after,
                               size_t count)
{
	struct ranked *all = ALLOCATE(struct ranked, count);
	int64_t rose = 0, fell = 0;
	size_t changed = 0;
	double squares = 0;

	for (size_t i = 0; i < count; i++) {
		int64_t change = relative_change(before[i], after[i]);

		if (change != 0)
			all[changed++] =
				(struct ranked){ llabs(change), 0, change > 0 };
	}
	assign_ranks(all, changed);
	for (size_t i = 0; i < changed; i++) {
		*(all[i].after ? &rose : &fell) += all[i].score;
		squares += pow((double)all[i].score, 2);
	}

	double p =
		changed > MAX_EXACT_PAIRS
			? erfc((double)llabs(rose - fell) / sqrt(2 * squares))
			: 2 * subset_chance(all, changed, MIN(rose, fell));
	free(all);
	return (struct rank_result){ fmin(p, 1), COMPARE(rose, fell) };
}

double least_rank_p(size_t before_count, size_t after_count)
{
	double p = 2;

	for (size_t i = 1; i <= after_count; i++)
		p *= (double)i / (double)(before_count + i);
	return p;
}

double least_paired_p(size_t count)
{
	return 2 * pow(0.5, (double)count);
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

void holm_correct(struct hypothesis *family, size_t count, double level)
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

		rejecting &= family[i].p * remaining <= level * weight;
		*family[i].significant = rejecting;
		remaining -= weight;
	}
}
