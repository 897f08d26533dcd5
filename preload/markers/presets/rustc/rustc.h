#ifndef PT_MARKERS_PRESETS_RUSTC_H
#define PT_MARKERS_PRESETS_RUSTC_H

/* The callbacks of the rustc preset. rustc.c says which functions they hook. */

#include "markers/presets/parts.h"

#define GUARD_CONSTRUCTOR "_RNvMs*18VerboseTimingGuard5start"

enum rustc_part {
	RUSTC_PASSES,
	RUSTC_GENERATION,
	RUSTC_OPTIMISATION,
	RUSTC_EMISSION,
	RUSTC_PARTS,
};

extern struct part rustc_parts[RUSTC_PARTS];

/* passes.c */
void rustc_pass_begins(struct call *call);
void rustc_pass_begun(struct call *call);
void rustc_pass_ends(struct call *call);
void rustc_pass_ended(struct call *call);
void rustc_passes_finish(void);

/* units.c */
void rustc_units_start(void);
void rustc_generation_entered(struct call *call);
void rustc_generation_left(struct call *call);
void rustc_optimisation_entered(struct call *call);
void rustc_emission_entered(struct call *call);
void rustc_back_end_left(struct call *call);

#endif
