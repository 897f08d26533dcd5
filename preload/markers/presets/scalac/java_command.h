#ifndef PT_MARKERS_PRESETS_SCALAC_JAVA_COMMAND_H
#define PT_MARKERS_PRESETS_SCALAC_JAVA_COMMAND_H

/* Reads the java launcher's arguments, once its @files are expanded. */

#include <stdbool.h>

/* The index of the main class, or 0 if a jar, a module or nothing is run. */
int java_main_class(int argc, char *const *argv);

/*
 * Whether a jar whose name matches `jars`, on the class path that the first
 * `argc` arguments or the environment give, lists an entry of this name. That
 * includes the jars that those jars' manifests name.
 */
bool java_path_holds(int argc, char *const *argv, const char *jars,
                     const char *entry);

#endif
