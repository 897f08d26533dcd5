#ifndef PT_ANALYSIS_DIFF_RANK_TEST_H
#define PT_ANALYSIS_DIFF_RANK_TEST_H

/* Whether two sets of measurements differ by more than their noise. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIGNIFICANCE_LEVEL 0.05

enum {
	/* With fewer on both sides, no order is as rare as the level. */
	FEWEST_RUNS_TO_JUDGE = 4,
	/* Likewise for pairs. Past the most, pairing is not needed. */
	FEWEST_PAIRS = 6,
	MOST_PAIRS = 16,
};

struct rank_result {
	double p;      /* two-sided */
	int direction; /* 1 if `after` tends to be larger, -1 if smaller */
};

/*
 * A two-sample linear rank test that scores a rank by its square root. Noise
 * only ever slows a build, so the order of the fast runs tells more than that
 * of the slow ones. Ties share their scores, and UNKNOWN ranks lowest.
 */
struct rank_result rank_test(const int64_t *before, size_t before_count,
                             const int64_t *after, size_t after_count);

/*
 * For runs that were made in pairs, whose shared noise then cancels: the exact
 * test of their changes against all ways to swap the runs of some pairs.
 * `count` is at most MOST_PAIRS.
 */
struct rank_result paired_test(const int64_t *before, const int64_t *after,
                               size_t count);

struct hypothesis {
	double p;
	double variance; /* of both sides' values together */
	bool *significant;
};

/*
 * Sets `significant` so that the chance of any false one is at most the level:
 * Holm's method, with half of the level shared equally and half by variance.
 * That is blind to which side a value is from, and so a fair way to spend the
 * level where a change can be. Reorders the family.
 */
void judge_family(struct hypothesis *family, size_t count);

#endif
