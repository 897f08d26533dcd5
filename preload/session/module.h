#ifndef PT_SESSION_MODULE_H
#define PT_SESSION_MODULE_H

/*
 * The contract between the library and the module that holds everything
 * opt-in: markers, presets, stacks and counters. The module is a shared object
 * of its own, loaded with RTLD_LOCAL, and may use all of libc.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The preset that --phases has for a program. */
struct pt_preset_match {
	const char *program; /* the name of its file, or NULL if it has none */
	unsigned row;        /* in format/presets.h */
};

/* What the library does for the module. All of it preserves errno. */
struct pt_host {
	/* Returns the process's id, after writing its START if it has none. */
	uint64_t (*process_id)(void);
	/* Appends sealed records in one write. Safe in a signal handler. */
	void (*append)(const void *records, size_t size);
	/* CLOCK_MONOTONIC, even under a library that fakes the time. */
	uint64_t (*now_ns)(void);
	/* Resident memory, or PT_UNKNOWN. */
	uint32_t (*rss_kib)(void);
	/* One of our variables, even if hidden from the program; or NULL. */
	const char *(*setting)(const char *name);
	/* The process's arguments, as its main will get them. */
	char **argv;
	struct pt_preset_match preset;
};

/*
 * What the library tells the module, possibly from a signal handler, and never
 * from a vfork child. The library saves errno around each.
 */
struct pt_module {
	/* This thread is about to make the spawn with this time. */
	void (*before_spawn)(uint64_t spawn_ns);
	/* In the child of a fork, which must forget its parent's phases. */
	void (*after_fork)(void);
	/* Write out all that is buffered. An exec may fail and go on. */
	void (*before_end)(bool exiting);

	/* A seccomp filter is coming, which may forbid any system call. */
	void (*disable)(void);

	/* The functions of phasetrace.h. */
	void (*begin)(const char *name, size_t count, const char *const *args);
	void (*end)(void);
	void (*gc_begin)(void);
	void (*gc_end)(void);
};

/* The module's entry point, called once. It returns NULL if it cannot work. */
#define PT_MODULE_SYMBOL "phasetrace_module_start"
typedef const struct pt_module *pt_module_start(const struct pt_host *host);

#endif
