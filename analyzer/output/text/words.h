#ifndef PT_OUTPUT_TEXT_WORDS_H
#define PT_OUTPUT_TEXT_WORDS_H

/* Phrases that several parts of the report use. */

#include "base/buffer.h"
#include "base/numbers.h"
#include "model/run.h"
#include "output/text/escape.h"

const char *marker_status_name(enum marker_status status);

#endif
