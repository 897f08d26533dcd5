#ifndef PT_MARKERS_ELF_OBJECTS_H
#define PT_MARKERS_ELF_OBJECTS_H

/* The program and its loaded libraries. */

#include "markers/elf/elf_file.h"

/* Never freed. */
struct object {
	struct object *next;
	const char *path;
	const char *name; /* without its directory */
	uintptr_t bias;   /* what loading added to its addresses */
	const Elf64_Phdr *segments;
	size_t segment_count;
	struct elf_file file; /* its data is NULL except during a search */

	bool is_program;
	bool is_ours;    /* ours, ld.so or the vDSO: not searched */
	bool is_preload; /* libphasetrace.so itself */
	bool is_new;     /* loaded by the current dlopen */
	bool is_gone;
	bool is_seen;
};

/* The objects that were loaded at the last refresh, in the loader's order. */
extern struct object *loaded_objects;

/* True while the callback of dlopen_watch() runs, in the middle of a dlopen. */
extern bool objects_loading;

/* How many objects have been unloaded so far. */
extern uint64_t objects_unloaded;

/* Updates loaded_objects from the loader's list. */
void objects_refresh(void);

/* See markers/elf/symbols.h for `glob`. */
bool object_matches(const struct object *object, const char *glob);

/* Returns NULL, or why its file cannot be read or is not what was loaded. */
const char *object_open(const struct object *object, struct elf_file *file);

/* Its first segment of that type, or NULL. */
const Elf64_Phdr *object_segment(const struct object *object, uint32_t type);

bool object_holds(const struct object *object, uintptr_t address);

#endif
