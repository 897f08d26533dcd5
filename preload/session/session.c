#include "session/session.h"

#include "record/append.h"
#include "record/start.h"
#include "session/files.h"
#include "session/handoff.h"
#include "session/identity.h"
#include "session/library.h"
#include "session/module_loader.h"
#include "session/preset_match.h"
#include "session/root.h"
#include "session/summary.h"
#include "sys/clock.h"
#include "sys/kernel.h"
#include "sys/real.h"
#include "sys/startup.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

struct session session;

int on_exit(void (*handler)(int, void *), void *argument); /* glibc only */
int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

static void exit_with_status(int status, void *unused)
{
	(void)unused;
	session_exit(status & 0xff);
}

static void exit_without_status(void *unused)
{
	(void)unused;
	session_exit(PT_UNKNOWN);
}

/* Registered before the loader's own handler, ours runs after destructors. */
static void watch_exit(void)
{
	if (libc_is_glibc())
		LIBC(on_exit)(exit_with_status, NULL);
	else
		LIBC(__cxa_atexit)(exit_without_status, NULL, NULL);
}

/* Copies them, since programs overwrite their environment to set a title. */
static void keep_settings(const struct env_scan *scan)
{
	session.settings = settings_of(scan);
	for (enum setting each = 0; each < SETTING_COUNT; each++) {
		const char **entry = &session.settings.entries[each];
		if (*entry)
			*entry = permanent_text(*entry) ?: *entry;
	}
	session.has_other_preloads =
		scan->preload &&
		preload_find(entry_value(*scan->preload)).has_others;
}

/* Reads and hides the handoff. Its `parent` is 0 if there is none. */
static struct handoff take_handoff(const struct env_scan *scan, pid_t pid)
{
	struct handoff handoff;

	if (!scan->handoff || !handoff_parse(*scan->handoff, &handoff) ||
	    !session.settings.entries[SETTING_OUTPUT])
		return (struct handoff){ 0 };

	handoff_hide(&handoff);
	/* It was meant for an ancestor that did not load the library. */
	if (handoff.pid && handoff.pid != (uint32_t)pid)
		return (struct handoff){ 0 };
	return handoff;
}

static void record_start(const struct pt_start *start, bool hold)
{
	struct program program = { "/proc/self/exe", startup.invoked,
		                   startup.invoked, startup.argv };
	struct batch batch;

	batch_start(&batch);
	batch_add_start(&batch, start, &program);
	if (entry_is_on(session.settings.entries[SETTING_PHASES]))
		preset_match(batch_started_file(&batch));
	if (!start->parent || start->pid == 1)
		batch_add_origin(&batch, start->stamp);
	(hold ? trace_hold : trace_append)(batch.data, batch.size);
	batch_release(&batch);
}

static bool start_recording(void)
{
	uint64_t now = monotonic_ns();
	pid_t pid = sys_getpid();
	struct env_scan scan = scan_environment(startup.envp);

	keep_settings(&scan);
	struct handoff handoff = take_handoff(&scan, pid);
	if (!handoff.parent)
		handoff.flags = root_start(&session.settings);
	if (!session.settings.entries[SETTING_OUTPUT])
		return false;
	trace_select(session_output(),
	             entry_value(session.settings.entries[SETTING_VIEW]));

	handoff.pid = (uint32_t)pid;
	struct pt_start start = handoff_start(&handoff, startup.random, now);
	files_wanted = entry_is_on(session.settings.entries[SETTING_FILES]);
	if (files_wanted) {
		library_choose_files();
		start.flags |= PT_NOTES_FILES;
	}
	if (entry_is_on(session.settings.entries[SETTING_PHASES]))
		start.flags |= PT_SEEKS_PHASES;
	if (scan.cargo_links)
		start.flags |= PT_CARGO_LINKS;
	identity_set(&start);
	record_start(&start,
	             !handoff.parent && handoff.flags & OUTPUT_IS_TEMPORARY);
	summary_inherit(handoff.flags, pid);
	watch_exit();
	return true;
}

void session_start(void)
{
	enum session_state expected = SESSION_UNSTARTED;
	int saved_errno = errno;

	/* A thread that loses the race below still needs the real functions. */
	bool preloaded = symbols_start();
	if (!atomic_compare_exchange_strong(&session.state, &expected,
	                                    SESSION_OFF))
		return;

	clock_start();
	startup_read();
	library_locate();
	if (preloaded && start_recording())
		session.state = SESSION_ON;
	errno = saved_errno;
}

__attribute__((constructor)) static void on_load(void)
{
	if (session_is_recording()) {
		summary_watch_stderr();
		if (files_wanted)
			files_start();
		module_load_if_asked();
	}
}

void session_exit(uint32_t exit_code)
{
	if (!session_is_recording())
		return;

	module_before_end(true);
	files_before_end(true);

	struct identity caller = identity_of_caller();
	identity_end(&caller, PT_EXITING, exit_code);
	summary_print(caller.pid, session_output());
}

/* AddressSanitizer refuses to start behind any preload unless told this. */
const char *__asan_default_options(void);

PT_EXPORT const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}
