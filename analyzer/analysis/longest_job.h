#ifndef PT_ANALYSIS_LONGEST_JOB_H
#define PT_ANALYSIS_LONGEST_JOB_H

struct analysis;

/*
 * Gives the longest step a row in `analysis->slowest`, unless one of the top
 * rows is most of that step. A job of many short processes has no row
 * otherwise.
 */
void analysis_add_longest_job(struct analysis *analysis);

#endif
