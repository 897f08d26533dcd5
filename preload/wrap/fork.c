/* fork, and the functions of libc that fork without calling ours. */

#include "record/append.h"
#include "session/children.h"
#include "session/files.h"
#include "session/identity.h"
#include "session/module_loader.h"
#include "session/session.h"
#include "sys/real.h"

#include <errno.h>
#include <pty.h>
#include <unistd.h>

/* Newer than some of the headers that we build with. */
pid_t _Fork(void);

static void become_child(struct pt_stamp spawn)
{
	identity_forked(spawn.time_ns);
	module_after_fork();
	files_after_fork();
}

static pid_t after_fork(struct pt_stamp spawn, pid_t child)
{
	if (child == 0)
		become_child(spawn);
	else if (child > 0)
		spawn_record(spawn, PT_BY_FORK, child, NULL);
	return child;
}

static pid_t traced_fork(enum real_function function)
{
	bool recording = session_is_recording();
	pid_t (*real)(void) = real_address(function);

	if (!real) {
		errno = ENOSYS;
		return -1;
	}
	if (!recording)
		return real();

	struct pt_stamp spawn = spawn_begin();
	return after_fork(spawn, real());
}

PT_EXPORT pid_t fork(void)
{
	return traced_fork(REAL_fork);
}

PT_EXPORT pid_t _Fork(void)
{
	return traced_fork(REAL__Fork);
}

PT_EXPORT int forkpty(int *master, char *name, const struct termios *settings,
                      const struct winsize *size)
{
	bool recording = session_is_recording();

	if (!REAL(forkpty)) {
		errno = ENOSYS;
		return -1;
	}
	if (!recording)
		return REAL(forkpty)(master, name, settings, size);

	struct pt_stamp spawn = spawn_begin();
	return after_fork(spawn, REAL(forkpty)(master, name, settings, size));
}

PT_EXPORT int daemon(int keep_dir, int keep_streams)
{
	if (!session_is_recording())
		return REAL(daemon)(keep_dir, keep_streams);

	/* The parent will leave through libc's private _exit. */
	struct pt_stamp spawn = spawn_begin();
	module_before_end(false);
	files_before_end(false);
	struct identity caller = identity_of_caller();
	struct pt_stamp end = identity_end(&caller, PT_EXITING, 0);

	int result = REAL(daemon)(keep_dir, keep_streams);
	if (identity_of_caller().pid == caller.pid) {
		cancel_record(session_output(), end);
	} else {
		become_child(spawn);
		identity_ensure_start();
	}
	return result;
}
