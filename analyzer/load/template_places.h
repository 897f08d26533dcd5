#ifndef PT_LOAD_TEMPLATE_PLACES_H
#define PT_LOAD_TEMPLATE_PLACES_H

#include "model/run.h"

/*
 * Gives each instantiation phase that has only a name the FILE:LINE that
 * run->template_places has for its template, and empties that list. Of several
 * overloads or specializations, the first stands for all.
 */
void template_places_apply(struct run *run);

#endif
