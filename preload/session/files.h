#ifndef PT_SESSION_FILES_H
#define PT_SESSION_FILES_H

/*
 * --files: notes which regular files this image reads and writes. Everything
 * here preserves errno, and is safe in a signal handler and in a vfork child.
 */

#include "format/file_records.h"
#include "session/session.h"

/* A name as the program gave it. It may be an invalid pointer. */
struct file_name {
	int dir;
	const char *path;
};

/* Whether the trace is to have this image's files. */
extern bool files_wanted;

static inline bool files_are_recorded(void)
{
	return session_is_recording() && files_wanted;
}

/*
 * Defined with the wrappers. Our children get the library that exports them.
 * A process that started with the plain library has its GOTs rewritten instead.
 */
void files_intercept(void);

/* Notes the program and its libraries, which the loader opened unseen. */
void files_start(void);

/* After `name` was opened as `fd`, with the `flags` of open. */
void files_opened(struct file_name name, int fd, int flags);

/* Notes an event on a file that is not open, if the file exists. */
void files_note(struct file_name name, enum pt_file_event event);

/* Stops hashing: to close any descriptor of a file releases its POSIX locks. */
void files_before_lock(void);

void files_after_fork(void);

/* Writes out all that is buffered. An exec may fail and go on. */
void files_before_end(bool exiting);

#endif
