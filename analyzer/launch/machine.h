#ifndef PT_LAUNCH_MACHINE_H
#define PT_LAUNCH_MACHINE_H

#include "base/buffer.h"
#include "launch/library.h"

/* Our cgroup's limits and OOM kills, and our cores' idle time. No stamp. */
struct pt_machine machine_read(const struct library *library);

void record_machine(struct buffer *records, struct pt_machine machine,
                    struct pt_stamp stamp);

#endif
