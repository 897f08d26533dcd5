#ifndef PT_SESSION_MAKE_LAYOUT_H
#define PT_SESSION_MAKE_LAYOUT_H

/*
 * The parts of GNU make's private structures that we read, in versions 4.2 to
 * 4.4. A field named `unused` stands for fields that we only skip.
 */

#include <stdint.h>
#include <sys/types.h>

/* A time stamp is (seconds << 30) + nanoseconds + MAKE_FIRST_TIME. */
enum {
	MAKE_MISSING = 1,
	MAKE_FIRST_TIME = 3,
	MAKE_FRACTION_BITS = 30,
};

struct make_file {
	const char *name;
	const void *unused_names[2];
	const struct make_dependency *prerequisites;
	const void *unused_recipe[2];
	const struct make_dependency *made_with;
	const struct make_file *next_rule; /* of a double-colon target */
	const void *unused_links[4];
	const struct make_file *needed_by; /* the last to ask for it */
	const struct make_file *first_rule;
	uintmax_t time;
	uintmax_t time_before_update; /* or 0 */
	unsigned unused_state[2];
	unsigned flags;
};

/* Its flags are an unsigned int, whose position depends on the version. */
struct make_dependency {
	const struct make_dependency *next;
	const char *unused_name;
	const struct make_file *file;
};

enum {
	MAKE_ORDER_ONLY = 1 << 9
};

/* In every version, these follow a child's pid. */
struct make_child_flags {
	unsigned unused_remote : 1;
	unsigned ignores_errors : 1;
};

struct make_child_4_2 {
	const void *next;
	const struct make_file *file;
	const void *unused_command[4];
	unsigned unused_line_and_output[4];
	pid_t pid;
};

struct make_child_4_3 {
	const void *unused_environment[2];
	int unused_output[3];
	const void *next;
	const struct make_file *file;
	const void *unused_command[3];
	unsigned unused_line;
	pid_t pid;
};

#endif
