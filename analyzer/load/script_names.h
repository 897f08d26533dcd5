#ifndef PT_LOAD_SCRIPT_NAMES_H
#define PT_LOAD_SCRIPT_NAMES_H

#include "model/run.h"

/*
 * A script's name is an argument of its interpreter, and could be a secret if
 * we misread an option. For --redact, this names a process after its
 * interpreter unless its script is a known tool or a file on this machine.
 */
void forget_unproven_scripts(struct run *run);

#endif
