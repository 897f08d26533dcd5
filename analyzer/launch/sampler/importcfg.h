#ifndef PT_LAUNCH_SAMPLER_IMPORTCFG_H
#define PT_LAUNCH_SAMPLER_IMPORTCFG_H

/*
 * go lists what a compile or a link needs in an importcfg file, and deletes the
 * file when the build ends. Its tools are static, so the sampler must read it.
 */

#include "base/buffer.h"
#include "format/graph_records.h"

/*
 * Adds an INPUTS record if `words`, each ended by a NUL, name an importcfg. It
 * lists that file, and the packages in it that this build makes.
 */
void record_importcfg(struct buffer *records, struct pt_inputs fixed,
                      const struct buffer *words);

#endif
