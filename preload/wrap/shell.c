/* system and popen, which take no environment and return no pid. */

#include "session/child_environment.h"
#include "session/children.h"
#include "session/library.h"
#include "session/session.h"
#include "sys/kernel.h"
#include "sys/real.h"

#include <paths.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The kernel's limit on one argument. */
enum {
	MAX_COMMAND_SIZE = 128 << 10
};

#define QUOTED_QUOTE "'\\''"
#define RESTART "; exec " _PATH_BSHELL " -c"

static size_t quoted_size(const char *text)
{
	size_t size = sizeof " ''";

	for (; *text; text++)
		size += *text == '\'' ? sizeof QUOTED_QUOTE - 1 : 1;
	return size;
}

static char *put_quoted(char *to, const char *text)
{
	for (to = put_text(to, " '"); *text; text++)
		to = *text == '\'' ? put_text(to, QUOTED_QUOTE)
		                   : put_bytes(to, text, 1);
	return put_text(to, "'");
}

/*
 * Swapping `environ` would race with other threads. So we wrap the command as
 * `export OUR_VARIABLES; exec sh -c COMMAND`, and the second shell is traced.
 */
static struct pages restarting_command(const char *const *entries,
                                       const char *command)
{
	size_t size = sizeof "export" RESTART " sh" + quoted_size(command);
	for (const char *const *entry = entries; *entry; entry++)
		size += quoted_size(*entry);

	/* libcs differ in whether such a command is taken for an option. */
	if (size >= MAX_COMMAND_SIZE || *command == '-' || *command == '+')
		return (struct pages){ 0 };

	struct pages pages = pages_map(size);
	if (pages.data) {
		char *end = put_text(pages.data, "export");
		for (; *entries; entries++)
			end = put_quoted(end, *entries);
		put_text(put_quoted(put_text(end, RESTART), command), " sh");
	}
	return pages;
}

/*
 * After a chroot or setuid, the shell's loader would warn that it cannot open
 * the library, so remove it from our own LD_PRELOAD, in one pointer store.
 */
static void drop_unreachable_library(void)
{
	char **slot = scan_environment(environ).preload;
	const char *list = entry_value(slot ? *slot : NULL);
	if (!slot || !preload_find(list).start)
		return;

	char *entry = pages_map(preload_size(list, NULL)).data;
	if (entry)
		preload_rewrite(entry, list, NULL);
	*slot = entry ? entry : PRELOAD_PREFIX;
}

/* Returns a replacement for the command, if it needs one. */
static __attribute__((noinline)) struct pages
prepare_shell(struct pt_stamp spawn, const char *command)
{
	struct target_name name = { AT_FDCWD, _PATH_BSHELL, 0, false };
	struct handoff handoff = { spawn.process, spawn.time_ns, 0, 0 };
	struct pages replacement = { 0 };
	struct child_environment child;
	struct target target;

	target_inspect(&target, &name);
	child_environment_build(&child, environ, &target, &session.settings,
	                        handoff);
	if (child.opaque_cause && child.envp != environ)
		drop_unreachable_library();
	else if (command && child.changes[0] && !child.was_complete)
		replacement = restarting_command(child.changes, command);
	child_environment_release(&child);
	return replacement;
}

PT_EXPORT int system(const char *command)
{
	if (!session_is_recording())
		return REAL(system)(command);

	struct pt_stamp spawn = spawn_begin();
	struct pages replacement = prepare_shell(spawn, command);
	if (!command)
		return REAL(system)(command);

	int thread = (int)SYSCALL(SYS_gettid);
	spawn_record(spawn, PT_BY_SYSTEM, thread, command);

	struct wait_call call = wait_begin(true, false);
	int status =
		REAL(system)(replacement.data ? replacement.data : command);
	if (status != -1)
		reap_record(&call, thread, status, NULL, PT_FROM_SYSTEM);
	pages_unmap(&replacement);
	return status;
}

PT_EXPORT FILE *popen(const char *command, const char *mode)
{
	if (!session_is_recording())
		return REAL(popen)(command, mode);

	struct pt_stamp spawn = spawn_begin();
	struct pages replacement = prepare_shell(spawn, command);
	FILE *stream = REAL(popen)(
		replacement.data ? replacement.data : command, mode);

	if (stream)
		spawn_record(spawn, PT_BY_POPEN, LIBC(fileno)(stream), command);
	pages_unmap(&replacement);
	return stream;
}

PT_EXPORT int pclose(FILE *stream)
{
	if (!session_is_recording())
		return REAL(pclose)(stream);

	int fd = LIBC(fileno)(stream);
	struct wait_call call = wait_begin(true, false);
	int status = REAL(pclose)(stream);

	if (status != -1)
		reap_record(&call, fd, status, NULL, PT_FROM_PCLOSE);
	return status;
}
