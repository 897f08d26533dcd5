#ifndef PT_SESSION_SESSION_H
#define PT_SESSION_SESSION_H

/* The tracing of this image, from its start to its exit. */

#include "session/settings.h"

#include <stdint.h>

enum session_state {
	SESSION_UNSTARTED,
	SESSION_OFF, /* still starting, or not preloaded */
	SESSION_ON,
	SESSION_SECCOMP, /* a seccomp filter may forbid our system calls */
};

struct session {
	_Atomic enum session_state state;
	struct settings settings;
	bool has_other_preloads;
};

extern struct session session;

/* Preserves errno. */
void session_start(void);

/*
 * Every wrapper asks this first, since another library's constructor can call
 * it before ours has run. Afterwards REAL() works.
 */
static inline bool session_is_recording(void)
{
	if (session.state == SESSION_UNSTARTED)
		session_start();
	return session.state == SESSION_ON;
}

static inline const char *session_output(void)
{
	return entry_value(session.settings.entries[SETTING_OUTPUT]);
}

/* Records the caller's exit, and prints the summary if one is pending. */
void session_exit(uint32_t exit_code);

#endif
