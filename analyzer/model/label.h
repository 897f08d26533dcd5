#ifndef PT_MODEL_LABEL_H
#define PT_MODEL_LABEL_H

#include "base/buffer.h"
#include "model/phase.h"

/* Appends `name`, or `name(first, second)` for a phase with arguments. */
void phase_label(struct buffer *label, const struct phase *phase);

#endif
