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
	const struct elf_file *file; /* during a search */

	bool is_program;
	bool is_ours;    /* or the loader's, or the kernel's: never searched */
	bool is_library; /* ours, the one that wraps functions of libc */
	bool is_new;     /* the watchers have yet to finish with it */
	bool is_gone;
	bool is_seen;
};

/* Those that were loaded at the last search, in the loader's order. */
extern struct object *loaded_objects;

/* Whether watchers are running, in the middle of a dlopen. */
extern bool objects_loading;

/* How many have been seen to go. */
extern uint64_t objects_unloaded;

/* Catches up with the loader. */
void objects_refresh(void);

/* See markers/elf/symbols.h for `glob`. */
bool object_matches(const struct object *object, const char *glob);

/* Returns NULL, or why its file cannot be read or is not what was loaded. */
const char *object_open(const struct object *object, struct elf_file *file);

/* Its first segment of that type, or NULL. */
const Elf64_Phdr *object_segment(const struct object *object, uint32_t type);

bool object_holds(const struct object *object, uintptr_t address);

#endif
