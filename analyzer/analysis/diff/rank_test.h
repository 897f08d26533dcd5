#ifndef PT_ANALYSIS_DIFF_RANK_TEST_H
#define PT_ANALYSIS_DIFF_RANK_TEST_H

/* Whether two sets of measurements differ by more than their noise. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIGNIFICANCE_LEVEL 0.05

enum {
	/* With fewer runs on each side, no result can be significant. */
	MIN_RUNS_TO_JUDGE = 4,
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
 * Wilcoxon's signed-rank test of the ratios of runs made in pairs, whose shared
 * noise cancels. Ranks keep one stalled run from outweighing all the others.
 */
struct rank_result paired_test(const int64_t *before, const int64_t *after,
                               size_t count);

/* The least p that each test can give. */
double least_rank_p(size_t before_count, size_t after_count);
double least_paired_p(size_t count);

struct hypothesis {
	double p;
	double variance; /* of both sides' values together */
	bool *significant;
};

/*
 * Sets each `significant`, so that the chance of any false positive is at most
 * `level`. This is Holm's method with weights: half equal, and half
 * by variance, which favours rows that can have changed. That is valid because
 * the variance ignores which side a value is from. Reorders `family`.
 */
void holm_correct(struct hypothesis *family, size_t count, double level);

#endif
