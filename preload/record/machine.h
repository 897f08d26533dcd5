#ifndef PT_RECORD_MACHINE_H
#define PT_RECORD_MACHINE_H

/* The library's records of format/machine_records.h. */

#include "format/machine_records.h"
#include "record/batch.h"

void batch_add_end_detail(struct batch *batch, const struct pt_end *end,
                          uint32_t shmem_kib);

/* Takes about 0.1 ms, so it is not for every process. */
void batch_add_machine(struct batch *batch, struct pt_stamp stamp);

#endif
