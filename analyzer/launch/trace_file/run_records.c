#include "launch/trace_file/run_records.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"
#include "format/phase_records.h"
#include "launch/trace_file/records.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

static uint64_t random_id(void)
{
	uint64_t id;

	if (getrandom(&id, sizeof id, GRND_NONBLOCK) != sizeof id)
		id = hash_combine(clock_read(CLOCK_REALTIME), getpid());
	return id ? id : 1;
}

static uint32_t usable_cores(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		return CPU_COUNT(&allowed);
	return sysconf(_SC_NPROCESSORS_ONLN);
}

uint64_t own_pid_namespace(void)
{
	struct stat space;

	return stat("/proc/self/ns/pid", &space) == 0 ? space.st_ino : 0;
}

static uint64_t hex_word(const char *digits)
{
	char word[16 + 1] = "";

	return strtoull(memcpy(word, digits, 16), NULL, 16);
}

/* W3C Trace Context: VERSION-TRACE_ID-SPAN_ID-FLAGS, in lower-case hex. */
static void record_trace_parent(struct buffer *records, struct pt_stamp begin,
                                const char *text)
{
	static const size_t lengths[] = { 2, 32, 16, 2 };
	const char *fields[COUNT_OF(lengths)], *at = text;

	for (size_t i = 0; i < COUNT_OF(lengths); i++) {
		if (i > 0 && *at++ != '-')
			return;
		if (strspn(at, "0123456789abcdef") != lengths[i])
			return;
		fields[i] = at;
		at += lengths[i];
	}
	/* Later versions may add fields. */
	if (text_starts(text, "ff") ||
	    (*at && (*at != '-' || text_starts(text, "00"))))
		return;

	struct pt_trace_parent ids = { begin,
		                       { hex_word(fields[1]),
		                         hex_word(fields[1] + 16) },
		                       hex_word(fields[2]) };
	if ((ids.trace_id[0] || ids.trace_id[1]) && ids.span_id)
		record_add(records, PT_TRACE_PARENT, &ids, sizeof ids);
}

struct pt_stamp record_run_begin(struct buffer *records,
                                 const char *const *argv)
{
	struct pt_run_begin begin = {
		.stamp.process = random_id(),
		.pid_namespace = own_pid_namespace(),
		.pid = getpid(),
		.cores = usable_cores(),
	};
	struct utsname system = { 0 };
	char *dir = getcwd(NULL, 0);

	uname(&system);
	begin.unix_ns = clock_read(CLOCK_REALTIME);
	begin.stamp.time_ns = clock_now();

	size_t mark = record_begin(records, &begin, sizeof begin);
	record_add_string(records, system.nodename);
	record_add_string(records, dir);
	for (; *argv; argv++)
		record_add_string(records, *argv);
	record_end(records, mark, PT_RUN_BEGIN);
	free(dir);
	record_trace_parent(records, begin.stamp, getenv("TRACEPARENT") ?: "");
	return begin.stamp;
}

void record_markers(struct buffer *records, struct pt_stamp begin,
                    const char *list)
{
	struct pt_marker marker = { begin, PT_UNMATCHED };

	for (; list && *(list += strspn(list, ","));
	     list += strcspn(list, ",")) {
		size_t length = strcspn(list, "=,");
		if (length == 0)
			continue;

		size_t mark = record_begin(records, &marker, sizeof marker);
		buffer_add(records, list, length);
		record_add_string(records, NULL); /* ends the pattern */
		record_add_string(records, NULL); /* no reason */
		record_end(records, mark, PT_MARKER);
	}
}

/* The launcher is not part of the build, so its memory is left unknown. */
void record_spawn(struct buffer *records, struct pt_stamp begin, pid_t child)
{
	struct pt_spawn spawn = {
		.stamp = begin,
		.child = child,
		.rss_kib = PT_UNKNOWN,
		.anonymous_kib = PT_UNKNOWN,
		.method = PT_BY_SPAWN,
	};

	record_add(records, PT_SPAWN, &spawn, sizeof spawn);
}

static int64_t nanoseconds(struct timeval time)
{
	return time.tv_sec * SECOND + time.tv_usec * MICROSECOND;
}

int64_t record_reap(struct buffer *records, struct pt_stamp stamp,
                    int64_t blocked_ns, pid_t child, int status,
                    const struct rusage *usage)
{
	struct pt_reap reap = {
		.stamp = stamp,
		.blocked_ns = blocked_ns,
		.user_ns = nanoseconds(usage->ru_utime),
		.system_ns = nanoseconds(usage->ru_stime),
		.child = child,
		.status = status,
		.max_rss_kib = usage->ru_maxrss,
		.rss_kib = PT_UNKNOWN,
		.flags = PT_HAS_USAGE,
	};

	record_add(records, PT_REAP, &reap, sizeof reap);
	return (int64_t)(reap.user_ns + reap.system_ns);
}
