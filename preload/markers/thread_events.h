#ifndef PT_MARKERS_THREAD_EVENTS_H
#define PT_MARKERS_THREAD_EVENTS_H

#include <stdbool.h>

/*
 * Calls `started` and `ending` on each thread that pthread_create starts from
 * now on, as hooks' callbacks are called. Only one caller can be served.
 * Returns false if threads cannot be followed.
 */
bool threads_follow(void (*started)(void), void (*ending)(void));

#endif
