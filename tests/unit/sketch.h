#ifndef PT_TESTS_SKETCH_H
#define PT_TESTS_SKETCH_H

/*
 * Runs written as text, one process a line:
 *
 *     0-90 /usr/bin/gcc-12^cc hello.c
 *      10-50 /work/sub: cc1 hello.c
 *      =50-90 true
 *
 * Each leading space is a level of the tree. `=` marks an exec in place and `+`
 * a fork. The times, in nanoseconds, and the directory may be left out. `^`
 * parts the file from argv[0], and `~` stands for a space within a word. The
 * run starts in /work, and every process exits with 0.
 */

#include "model/classify/classify.h"

struct run *sketch_start(void);
struct process *sketch_add(struct run *run, const char *line);

/* Links and classifies the processes. `rules` may be NULL. */
struct run *sketch_finish(struct run *run, const struct role_rules *rules);

/* `lines` ends with NULL. */
struct run *sketch_of(const char *const *lines);

#define SKETCH(...) sketch_of((const char *const[]){ __VA_ARGS__, NULL })

#endif
