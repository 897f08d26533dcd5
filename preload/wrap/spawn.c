/* posix_spawn and posix_spawnp in both symbol versions, and their pidfd kin. */

#include "session/child_environment.h"
#include "session/children.h"
#include "session/session.h"
#include "sys/real.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>

typedef typeof(posix_spawn) spawn_function;

/* From glibc 2.39 on. */
spawn_function pidfd_spawn, pidfd_spawnp;
pid_t pidfd_getpid(int pidfd);

struct spawn_call {
	bool search;
	bool gives_pidfd; /* in `pid` */
	enum symbol_version version;
	pid_t *pid;
	const char *path;
	const posix_spawn_file_actions_t *actions;
	const posix_spawnattr_t *attributes;
	char *const *argv;
	char *const *envp;
};

static int call_real(const struct spawn_call *call, char *const *envp)
{
	spawn_function *real =
		call->search ? REAL(posix_spawnp) : REAL(posix_spawn);

	if (call->gives_pidfd)
		real = call->search ? LIBC(pidfd_spawnp) : LIBC(pidfd_spawn);
	else if (call->version == COMPAT_VERSION)
		real = symbol_after_us(call->search ? "posix_spawnp"
		                                    : "posix_spawn",
		                       COMPAT_VERSION);
	if (!real)
		return ENOSYS;
	return real(call->pid, call->path, call->actions, call->attributes,
	            call->argv, envp);
}

/* Sets `cause` if the child cannot load the library. */
static int spawn_with_library(const struct spawn_call *call,
                              const struct target *target,
                              struct pt_stamp spawn,
                              enum pt_opaque_cause *cause)
{
	struct handoff handoff = { spawn.process, spawn.time_ns, 0, 0 };
	struct child_environment child;
	int saved_errno = errno;

	child_environment_build(&child, call->envp, target, &session.settings,
	                        handoff);
	*cause = child.opaque_cause;

	int error = call_real(call, child.envp);
	/* Our variables may have exceeded the size limit. */
	if (error == E2BIG && !child.opaque_cause) {
		errno = saved_errno;
		error = call_real(call, call->envp);
		if (!child.was_complete)
			*cause = PT_NO_ROOM;
	}
	child_environment_release(&child);
	return error;
}

/* 0 if it cannot be known. */
static pid_t spawned_pid(const struct spawn_call *call)
{
	if (!call->gives_pidfd)
		return *call->pid;

	int saved_errno = errno;
	pid_t pid = call->pid && LIBC(pidfd_getpid)
	                    ? LIBC(pidfd_getpid)(*call->pid)
	                    : 0;
	errno = saved_errno;
	return pid > 0 ? pid : 0;
}

static int traced_spawn(struct spawn_call call)
{
	struct target_name name = { AT_FDCWD, call.path, 0, call.search };
	struct target target;
	enum pt_opaque_cause cause;
	pid_t pid;

	if (!session_is_recording())
		return call_real(&call, call.envp);
	if (!call.pid && !call.gives_pidfd)
		call.pid = &pid;

	/* A file that is missing here may be there after the call's chdir. */
	struct pt_stamp spawn = spawn_begin();
	target_inspect(&target, &name);
	int error = spawn_with_library(&call, &target, spawn, &cause);
	if (error)
		return error;

	pid = spawned_pid(&call);
	spawn_record(spawn, PT_BY_SPAWN, pid, NULL);
	if (cause) {
		struct handoff handoff = { spawn.process, spawn.time_ns, 0,
			                   (uint32_t)pid };
		opaque_record(session_output(), &handoff, cause, &target,
		              call.path, call.argv);
	}
	return 0;
}

#define DEFINE_SPAWN(name, search, gives_pidfd, version)                       \
	spawn_function name;                                                   \
	PT_EXPORT int name(pid_t *pid, const char *path,                       \
	                   const posix_spawn_file_actions_t *actions,          \
	                   const posix_spawnattr_t *attributes,                \
	                   char *const argv[], char *const envp[])             \
	{                                                                      \
		return traced_spawn((struct spawn_call){                       \
			search, gives_pidfd, version, pid, path, actions,      \
			attributes, argv, envp });                             \
	}

DEFINE_SPAWN(pidfd_spawn, false, true, DEFAULT_VERSION)
DEFINE_SPAWN(pidfd_spawnp, true, true, DEFAULT_VERSION)

#if defined __x86_64__
#define FIRST_VERSION "GLIBC_2.2.5"
#elif defined __i386__
#define FIRST_VERSION "GLIBC_2.2"
#endif

#ifdef FIRST_VERSION
/* Programs linked before glibc 2.15 expect a script with no #! to be run. */
DEFINE_SPAWN(spawn_default, false, false, DEFAULT_VERSION)
DEFINE_SPAWN(spawnp_default, true, false, DEFAULT_VERSION)
DEFINE_SPAWN(spawn_compat, false, false, COMPAT_VERSION)
DEFINE_SPAWN(spawnp_compat, true, false, COMPAT_VERSION)
__asm__(".symver spawn_default, posix_spawn@@GLIBC_2.15\n"
        ".symver spawnp_default, posix_spawnp@@GLIBC_2.15\n"
        ".symver spawn_compat, posix_spawn@" FIRST_VERSION "\n"
        ".symver spawnp_compat, posix_spawnp@" FIRST_VERSION);
#else
DEFINE_SPAWN(posix_spawn, false, false, DEFAULT_VERSION)
DEFINE_SPAWN(posix_spawnp, true, false, DEFAULT_VERSION)
#endif
