#ifndef PT_OUTPUT_EXPORT_JSON_STEPS_H
#define PT_OUTPUT_EXPORT_JSON_STEPS_H

#include "io/json_writer.h"
#include "output/export/export.h"

/* Writes the list `steps`. A step comes after all the steps that it needs. */
void write_json_steps(struct json_writer *json, const struct export_job *job);

#endif
