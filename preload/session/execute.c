#include "session/execute.h"

#include "format/variables.h"
#include "record/append.h"
#include "session/child_environment.h"
#include "session/children.h"
#include "session/files.h"
#include "session/identity.h"
#include "session/library.h"
#include "session/module_loader.h"
#include "session/session.h"
#include "session/summary.h"
#include "sys/kernel.h"

#include <errno.h>

/* Calls the function that the program called, if that can take `envp`. */
static int call_real(const struct exec_call *call, char *const *envp)
{
	const struct target_name *name = &call->name;

	if (call->function == REAL_execv && envp == call->envp)
		return REAL(execv)(name->path, call->argv);
	if (call->function == REAL_execvp && envp == call->envp)
		return REAL(execvp)(name->path, call->argv);
	if (call->function == REAL_fexecve)
		return REAL(fexecve)(name->dir, call->argv, envp);
	if (call->function == REAL_execveat && !REAL(execveat))
		return (int)REAL(syscall)(SYS_execveat, name->dir, name->path,
		                          call->argv, envp, name->flags);
	if (call->function == REAL_execveat)
		return REAL(execveat)(name->dir, name->path, call->argv, envp,
		                      name->flags);
	return (name->search ? REAL(execvpe) : REAL(execve))(name->path,
	                                                     call->argv, envp);
}

/* One attempt to start a program, in the trace that `settings` name. */
struct attempt {
	const struct exec_call *call;
	const struct settings *settings;
	struct target target;
	struct handoff handoff;
	int (*execute)(const struct exec_call *call, char *const *envp);
};

static int exec_opaque(const struct attempt *attempt, char *const *envp,
                       enum pt_opaque_cause cause)
{
	const struct exec_call *call = attempt->call;
	const char *output =
		entry_value(attempt->settings->entries[SETTING_OUTPUT]);
	struct pt_stamp start =
		opaque_record(output, &attempt->handoff, cause,
	                      &attempt->target, call->name.path, call->argv);

	int result = attempt->execute(call, envp);
	cancel_record(output, start);
	return result;
}

/*
 * To pass a handoff we turn execv into execve, which would bypass another
 * preloaded library's wrapper of execv. In that case we drop the handoff, and
 * the reader matches the two images by pid.
 */
static bool must_keep_call(const struct attempt *attempt,
                           const struct child_environment *child)
{
	enum real_function function = attempt->call->function;

	return (function == REAL_execv || function == REAL_execvp) &&
	       session.has_other_preloads && child->was_complete &&
	       !(attempt->handoff.flags & SUMMARY_PENDING);
}

static int exec_with_library(const struct attempt *attempt)
{
	const struct exec_call *call = attempt->call;
	struct child_environment child;
	int result;

	child_environment_build(&child, call->envp, &attempt->target,
	                        attempt->settings, attempt->handoff);
	if (vfork_state.spawn_ns)
		vfork_state.exec_pages = child.pages;

	if (child.opaque_cause) {
		result = exec_opaque(attempt, child.envp, child.opaque_cause);
	} else if (must_keep_call(attempt, &child)) {
		result = attempt->execute(call, call->envp);
	} else {
		result = attempt->execute(call, child.envp);
		/* Our variables may have exceeded the size limit. */
		if (errno == E2BIG && child.was_complete)
			result = attempt->execute(call, call->envp);
		else if (errno == E2BIG)
			result = exec_opaque(attempt, call->envp, PT_NO_ROOM);
	}
	vfork_state.exec_pages = (struct pages){ 0 };
	child_environment_release(&child);
	return result;
}

/* Records this image's END, unless it is a fork that has no START yet. */
static int exec_as_caller(struct attempt *attempt)
{
	module_before_end(false);
	files_before_end(false);

	struct identity caller = identity_of_caller();
	if (!caller.has_start) {
		attempt->handoff =
			(struct handoff){ caller.parent, caller.spawn_ns, 0,
			                  (uint32_t)caller.pid };
		return exec_with_library(attempt);
	}

	struct pt_stamp end = identity_end(&caller, PT_EXECUTING, PT_UNKNOWN);
	attempt->handoff =
		(struct handoff){ caller.id, end.time_ns,
		                  REPLACES_PARENT | summary_pending(caller.pid),
		                  (uint32_t)caller.pid };
	int result = exec_with_library(attempt);
	cancel_record(session_output(), end);
	return result;
}

int traced_exec(const struct exec_call *call)
{
	/* A seccomp filter that allows exec also allows the calls made here. */
	if (!session_is_recording() && session.state != SESSION_SECCOMP)
		return call_real(call, call->envp);

	struct attempt attempt;
	attempt.call = call;
	attempt.settings = &session.settings;
	attempt.execute = call_real;
	target_inspect(&attempt.target, &call->name);

	/* fexecve rejects a NULL environment, which our copy would hide. */
	if (attempt.target.missing ||
	    (call->function == REAL_fexecve && !call->envp))
		return call_real(call, call->envp);
	return exec_as_caller(&attempt);
}

/* If the launcher is itself traced, its own trace learns of the exec too. */
static int exec_launched(const struct exec_call *call, char *const *envp)
{
	return traced_exec(&(struct exec_call){ call->function, call->name,
	                                        call->argv, envp });
}

pt_launch_function phasetrace_launch;

PT_EXPORT int phasetrace_launch(char *const argv[], char *const envp[],
                                uint64_t parent, uint64_t spawn_ns)
{
	struct env_scan scan = scan_environment(envp);
	struct settings settings = settings_of(&scan);
	struct exec_call call = {
		REAL_execvpe, { AT_FDCWD, argv[0], 0, true }, argv, envp
	};
	struct attempt attempt = {
		.call = &call,
		.settings = &settings,
		.handoff = { parent, spawn_ns, 0, (uint32_t)sys_getpid() },
		.execute = exec_launched,
	};

	if (entry_is_on(settings.entries[SETTING_FILES]))
		library_choose_files();
	target_inspect(&attempt.target, &call.name);
	if (attempt.target.missing || !settings.entries[SETTING_OUTPUT])
		return exec_launched(&call, envp);
	return exec_with_library(&attempt);
}
