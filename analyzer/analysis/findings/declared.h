#ifndef PT_ANALYSIS_FINDINGS_DECLARED_H
#define PT_ANALYSIS_FINDINGS_DECLARED_H

/* For the rules that compare the declared graph with the observed one. */

#include "analysis/findings/build_system.h"

/* An observed file, relative to the build's directory if it is inside. */
const char *quote_file(struct finder *finder, const struct analysis *analysis,
                       uint32_t file);

/* A step or a group: its target, or else its output, or else its command. */
const char *quote_node(struct finder *finder, const struct analysis *analysis,
                       uint32_t node);

#endif
