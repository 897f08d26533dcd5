#ifndef PT_CLI_WATCH_DISPLAY_H
#define PT_CLI_WATCH_DISPLAY_H

/*
 * The terminal's alternate screen, on stdout. The terminal is restored also
 * when a signal kills or stops us.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False for a pipe, or a terminal that cannot move its cursor. */
bool display_is_available(void);

void display_open(void);

size_t display_lines(void);

/* Replaces the screen by as many lines of `text` as fit. */
void display_show(const char *text);

/*
 * Sleeps until the deadline on clock_now(), or until the screen must be drawn
 * again. Returns false if the user pressed q.
 */
bool display_wait(int64_t deadline_ns);

void display_close(void);

#endif
