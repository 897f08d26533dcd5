#include "session/module_loader.h"

#include "format/launch_records.h"
#include "format/variables.h"
#include "record/append.h"
#include "session/identity.h"
#include "session/library.h"
#include "session/preset_match.h"
#include "session/session.h"
#include "sys/bytes.h"
#include "sys/clock.h"
#include "sys/kernel.h"
#include "sys/real.h"
#include "sys/startup.h"
#include "sys/usage.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

/* glibc's __RTLD_DLOPEN, which dlopen adds to its mode. */
#define AS_DLOPEN 0x80000000U

enum {
	NOT_STARTED,
	STARTED = -1
};

static const struct pt_module *_Atomic module;

/* One of the above, or the id of the thread that is starting the module. */
static atomic_int starter;

static atomic_bool has_exited;

static uint64_t process_id(void)
{
	return session_is_recording() ? identity_ensure_start() : 0;
}

static void append(const void *records, size_t size)
{
	/* Do not recreate a temporary trace that the summary has removed. */
	if (session_is_recording() &&
	    (!has_exited || sys_can_access(session_output(), F_OK)))
		trace_append(records, size);
}

static uint32_t rss_kib(void)
{
	return session_is_recording() ? current_memory().rss_kib : PT_UNKNOWN;
}

static const char *setting(const char *name)
{
	for (enum setting each = 0; each < SETTING_COUNT; each++) {
		const char *entry = session.settings.entries[each];
		const char *rest = entry ? after_prefix(entry, name) : NULL;
		if (rest && *rest == '=')
			return rest + 1;
	}
	return NULL;
}

/* Before glibc 2.34, only a program that links libdl has dlopen and dlsym. */
void *__libc_dlopen_mode(const char *path, int mode);
void *__libc_dlsym(void *handle, const char *name);

static pt_module_start *open_without_libdl(const char *path)
{
	if (!LIBC(__libc_dlopen_mode) || !LIBC(__libc_dlsym))
		return NULL;

	void *handle =
		LIBC(__libc_dlopen_mode)(path, (int)(RTLD_NOW | AS_DLOPEN));
	return handle ? LIBC(__libc_dlsym)(handle, PT_MODULE_SYMBOL) : NULL;
}

static pt_module_start *open_module(void)
{
	char path[1024];

	if (!libc_is_glibc() ||
	    length_of(library_dir()) + sizeof PT_MODULE_FILE > sizeof path)
		return NULL;
	put_text(put_text(path, library_dir()), PT_MODULE_FILE);
	if (!LIBC(dlopen))
		return open_without_libdl(path);

	void *handle = LIBC(dlopen)(path, RTLD_NOW | RTLD_LOCAL);
	void *entry = handle ? LIBC(dlsym)(handle, PT_MODULE_SYMBOL) : NULL;
	/* The program's next dlerror must not find our failure. */
	if (!entry)
		LIBC(dlerror)();
	return entry;
}

static void start_module(pt_module_start *start)
{
	static struct pt_host host;

	if (!start) {
		struct pt_note note = { { identity_ensure_start(),
			                  monotonic_ns() } };
		trace_record(
			PT_RUN_NOTE, &note, sizeof note,
			libc_is_glibc()
				? "Some processes could not "
				  "load " PT_MODULE_FILE
				  ", and have no phases, stacks or counters."
				: "Programs that use musl have no phases, "
				  "stacks or counters.");
		return;
	}
	host = (struct pt_host){ process_id,    append,  monotonic_ns,
		                 rss_kib,       setting, startup.argv,
		                 matched_preset };
	module = start(&host);
}

/* Each thread opens it itself: waiting for another's dlopen can deadlock. */
static void load_module(void)
{
	int thread = (int)SYSCALL(SYS_gettid), expected = NOT_STARTED;
	int saved_errno = errno;

	if (starter == thread)
		return;

	pt_module_start *start = open_module();
	if (atomic_compare_exchange_strong(&starter, &expected, thread)) {
		start_module(start);
		starter = STARTED;
	}
	while (starter != STARTED)
		SYSCALL(SYS_sched_yield);
	errno = saved_errno;
}

const struct pt_module *module_get(void)
{
	if (!session_is_recording())
		return NULL;
	if (starter != STARTED)
		load_module();
	return module;
}

void module_load_if_asked(void)
{
	static const enum setting wanting[] = { SETTING_MARKERS, SETTING_STACKS,
		                                SETTING_COUNTER };

	if (matched_preset.program)
		module_get();
	for (size_t i = 0; i < COUNT_OF(wanting); i++) {
		if (entry_is_on(session.settings.entries[wanting[i]]))
			module_get();
	}
}

void module_before_spawn(uint64_t spawn_ns)
{
	if (module && !identity_of_caller().shares_memory) {
		int saved_errno = errno;
		module->before_spawn(spawn_ns);
		errno = saved_errno;
	}
}

void module_after_fork(void)
{
	/* The thread that was starting it does not exist here. */
	if (starter != NOT_STARTED)
		starter = STARTED;

	if (module) {
		int saved_errno = errno;
		module->after_fork();
		errno = saved_errno;
	}
}

void module_before_end(bool exiting)
{
	if (module && !identity_of_caller().shares_memory) {
		int saved_errno = errno;
		module->before_end(exiting);
		has_exited |= exiting;
		errno = saved_errno;
	}
}

void module_disable(void)
{
	if (module) {
		int saved_errno = errno;
		module->disable();
		errno = saved_errno;
	}
}
