#ifndef PT_FORMAT_FILE_RECORDS_H
#define PT_FORMAT_FILE_RECORDS_H

/*
 * The files that an image used. A compile opens hundreds, so a FILES record
 * spells each directory once, and leaves out a repeated modification time.
 */

#include "format/record.h"

/* Then: entries. A fork that went on to exec stamps it with pt_child_id(). */
struct PT_PACKED pt_files {
	struct pt_stamp stamp;
};

enum pt_file_event {
	PT_FILE_READ,
	PT_FILE_WRITE,
	PT_FILE_BEFORE, /* as it was before an attempt to change it */
	PT_FILE_REMOVE, /* as it was before an attempt to remove it */
	PT_FILE_AFTER,  /* as its writer left it */
	PT_FILE_EVENTS,
};

enum pt_file_flag {
	PT_FILE_EVENT_MASK = 7,
	/* Else the time is that of the directory's previous entry. */
	PT_FILE_HAS_MODIFIED = 1 << 3,
	PT_FILE_HAS_HASH = 1 << 4,
	/* The name that was used, which leads through a symbolic link. */
	PT_FILE_ALIAS = 1 << 5,
};

/*
 * Then: the directory with its last slash, if `dir` is the next unused number;
 * the file's name; and 8 bytes each for the event's time (except for a read),
 * the modification time in Unix nanoseconds, and the hash of the contents.
 */
struct PT_PACKED pt_file_entry {
	uint8_t flags; /* with the event */
	uint8_t dir;
};

enum {
	PT_MAX_FILE_DIRS = 256,
	PT_EMPTY_FILE_HASH = 1,
};

#endif
