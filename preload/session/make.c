/*
 * Each of make's files gets a number when we first meet it, and then waits in
 * the numbering for its TARGET to be written. By the time a job runs, make has
 * settled all that the job needs, so no TARGET is written twice.
 */

#include "session/make.h"

#include "format/graph_records.h"
#include "session/make_layout.h"
#include "session/numbering.h"
#include "sys/bytes.h"
#include "sys/pointer_check.h"
#include "sys/symbols.h"

#include <stdatomic.h>

/* These end a walk through memory that is not what we take it for. */
enum {
	MAX_LIST = 1 << 22,
	MAX_DEPTH = 256,
	MAX_WAITS = 16,
};

#define CHILD(type)                                                            \
	offsetof(struct type, next), offsetof(struct type, file),              \
		offsetof(struct type, pid)

static const struct make_version {
	const char *names[2];
	size_t child_next, child_file, child_pid;
	size_t pointers_before_flags; /* in a dependency */
	unsigned phony;               /* a file's flag */
	unsigned after_wait;          /* a dependency's flag, or 0 */
	uint8_t job_flags;
} versions[] = {
	{ { "4.2", "4.2.1" }, CHILD(make_child_4_2), 4, 1 << 13, 0, 0 },
	{ { "4.3", "4.3" }, CHILD(make_child_4_3), 4, 1 << 13, 0, 0 },
	{ { "4.4", "4.4.1" },
	  CHILD(make_child_4_3),
	  5,
	  1 << 14,
	  1 << 14,
	  PT_KNOWS_FIFO },
};

static struct {
	/* Stays set if this is not make, or if its memory made no sense. */
	atomic_flag busy;
	const struct make_version *version;
	const void *const *children;
	const pid_t *shell_function_pid;
	const int *rebuilding_makefiles;
	const int *not_parallel;
	const int *ignore_errors;
	struct numbering files;    /* marked once their TARGET is written */
	struct numbering waitless; /* marked if they list no .WAIT */
	uint32_t written;          /* all lower numbers have their TARGET */
} make;

struct graph_walk {
	struct batch *batch;
	struct pt_stamp stamp;
	struct readable_pages readable;
	bool failed;
};

static bool recognize_make(void)
{
	const char *const *name = symbol_anywhere("make_host")
	                                  ? symbol_anywhere("version_string")
	                                  : NULL;
	struct readable_pages readable = { 0 };

	if (!name || !string_is_readable(&readable, *name))
		return false;
	for (size_t i = 0; i < COUNT_OF(versions); i++) {
		if (same_text(*name, versions[i].names[0]) ||
		    same_text(*name, versions[i].names[1]))
			make.version = &versions[i];
	}
	make.children = symbol_anywhere("children");
	make.shell_function_pid = symbol_anywhere("shell_function_pid");
	make.rebuilding_makefiles = symbol_anywhere("rebuilding_makefiles");
	make.not_parallel = symbol_anywhere("not_parallel");
	make.ignore_errors = symbol_anywhere("ignore_errors_flag");
	return make.version && make.ignore_errors && make.children &&
	       make.shell_function_pid && make.rebuilding_makefiles &&
	       make.not_parallel;
}

/* False at the end of a list, and from the first bad pointer on. */
static bool may_read(struct graph_walk *walk, const void *object, size_t size)
{
	if (object && !walk->failed)
		walk->failed =
			!object_is_readable(&walk->readable, object, size);
	return object && !walk->failed;
}

static size_t flags_offset(void)
{
	return make.version->pointers_before_flags * sizeof(void *);
}

/* 4.2 has only 16 bits of flags, and no later version uses more. */
static unsigned flags_of(const struct make_dependency *dependency)
{
	return *(const uint16_t *)((const char *)dependency + flags_offset());
}

#define FOR_EACH_IN_LIST(item, walk, first, next, size)                        \
	for (size_t left_ = MAX_LIST; left_; left_ = 0)                        \
		for (typeof(*(first)) *item = (first);                         \
		     left_ && item && may_read(walk, item, size);              \
		     item = (next), left_--)

#define FOR_EACH_DEPENDENCY(item, walk, first)                                 \
	FOR_EACH_IN_LIST (item, walk, first, item->next,                       \
	                  flags_offset() + sizeof(uint16_t))

#define FOR_EACH_RULE(item, walk, file)                                        \
	FOR_EACH_IN_LIST (item, walk, (file)->first_rule, item->next_rule,     \
	                  sizeof *item)

/* Checks the file when it is new, so that a numbered file can be read. */
static uint32_t number_file(struct graph_walk *walk,
                            const struct make_file *file)
{
	uint32_t fresh = make.files.count;
	uint32_t number = number_of(&make.files, file);

	if (number == NO_NUMBER ||
	    (number == fresh &&
	     !(may_read(walk, file, sizeof *file) &&
	       string_is_readable(&walk->readable, file->name))))
		walk->failed = true;
	return number;
}

static uint64_t modified_ns(const struct make_file *file)
{
	uintmax_t time = file->time_before_update ?: file->time;
	uintmax_t fraction = (UINTMAX_C(1) << MAKE_FRACTION_BITS) - 1;

	if (time == MAKE_MISSING)
		return PT_FILE_MISSING;
	if (time < MAKE_FIRST_TIME || time > INT64_MAX)
		return PT_TIME_UNKNOWN;
	time -= MAKE_FIRST_TIME;
	return (time >> MAKE_FRACTION_BITS) * 1000000000 + (time & fraction);
}

static void open_target(struct graph_walk *walk, uint32_t number,
                        const struct make_file *file)
{
	struct pt_target target = {
		.stamp = walk->stamp,
		.modified_ns = modified_ns(file),
		.number = number,
		.flags = file->flags & make.version->phony ? PT_PHONY : 0,
	};

	make.files.items[number].marked = true;
	walk->failed |= !batch_open(walk->batch, &target, sizeof target) ||
	                !batch_add_text(walk->batch, file->name);
}

static void close_target(struct graph_walk *walk)
{
	if (!walk->failed)
		batch_seal(walk->batch, PT_TARGET);
}

static void add_number(struct graph_walk *walk, uint32_t number,
                       enum pt_prerequisite_kind kind)
{
	uint32_t word = number * PT_PREREQUISITE_KINDS + kind;
	char *room = batch_room(walk->batch, sizeof word);

	walk->failed |= !room;
	if (walk->failed)
		return;
	__builtin_memcpy(room, &word, sizeof word);
	walk->batch->size += sizeof word;
}

/* A double-colon target is a list of files, one for each of its rules. */
static void add_file(struct graph_walk *walk, const struct make_file *file,
                     enum pt_prerequisite_kind kind)
{
	uint32_t number = number_file(walk, file);

	if (walk->failed)
		return;
	if (!file->first_rule)
		add_number(walk, number, kind);
	FOR_EACH_RULE (rule, walk, file)
		add_number(walk, number_file(walk, rule), kind);
}

static void add_prerequisites(struct graph_walk *walk,
                              const struct make_file *file)
{
	const struct make_file *rule_before = NULL;

	FOR_EACH_DEPENDENCY (each, walk, file->prerequisites)
		add_file(walk, each->file,
		         flags_of(each) & MAKE_ORDER_ONLY ? PT_ORDER_ONLY
		                                          : PT_INPUT);
	FOR_EACH_RULE (rule, walk, file) {
		if (rule == file && rule_before)
			add_number(walk, number_file(walk, rule_before),
			           PT_ORDER_ONLY);
		rule_before = rule;
	}
}

/*
 * A .WAIT becomes a phony target, which needs the .WAIT before it and the
 * prerequisites from `since` up to `until`. Returns its number.
 */
static uint32_t add_wait(struct graph_walk *walk, uint32_t earlier,
                         const struct make_dependency *since,
                         const struct make_dependency *until)
{
	struct make_file file = { ".WAIT", .flags = make.version->phony };
	uint32_t number = number_of(&make.files, until);

	walk->failed |= number == NO_NUMBER;
	if (walk->failed || make.files.items[number].marked)
		return number;

	open_target(walk, number, &file);
	if (earlier != NO_NUMBER)
		add_number(walk, earlier, PT_ORDER_ONLY);
	for (; since != until; since = since->next)
		add_file(walk, since->file, PT_ORDER_ONLY);
	close_target(walk);
	return number;
}

/* The last .WAIT before `file` in the list that led make to it, if any. */
static uint32_t wait_before(struct graph_walk *walk,
                            const struct make_file *file)
{
	const struct make_file *parent = file->needed_by;
	uint32_t listed = number_of(&make.waitless, parent), wait = NO_NUMBER;
	const struct make_dependency *since = parent->prerequisites;
	bool passed = false, has_waits = false;

	if (listed == NO_NUMBER || make.waitless.items[listed].marked)
		return NO_NUMBER;
	FOR_EACH_DEPENDENCY (each, walk, parent->prerequisites) {
		if (flags_of(each) & make.version->after_wait) {
			has_waits = true;
			if (passed)
				break;
			wait = add_wait(walk, wait, since, each);
			since = each;
		}
		passed |= each->file == file;
	}
	make.waitless.items[listed].marked = !has_waits;
	return passed ? wait : NO_NUMBER;
}

/* A .WAIT also holds back all that the prerequisites after it need. */
static size_t find_waits(struct graph_walk *walk, const struct make_file *file,
                         uint32_t waits[MAX_WAITS])
{
	size_t count = 0;

	for (int depth = 0;
	     make.version->after_wait && depth < MAX_DEPTH &&
	     count < MAX_WAITS && may_read(walk, file->needed_by, sizeof *file);
	     depth++, file = file->needed_by) {
		waits[count] = wait_before(walk, file);
		count += waits[count] != NO_NUMBER;
	}
	return count;
}

/* One recipe may make several targets. It then waits for what each needs. */
static void add_job_target(struct graph_walk *walk, uint32_t number,
                           const struct make_file *file)
{
	uint32_t waits[MAX_WAITS];
	size_t wait_count = find_waits(walk, file, waits);

	open_target(walk, number, file);
	add_prerequisites(walk, file);
	for (size_t i = 0; i < wait_count; i++)
		add_number(walk, waits[i], PT_ORDER_ONLY);
	FOR_EACH_DEPENDENCY (other, walk, file->made_with) {
		if (other->file != file &&
		    may_read(walk, other->file, sizeof *file))
			add_prerequisites(walk, other->file);
	}
	close_target(walk);

	FOR_EACH_DEPENDENCY (other, walk, file->made_with) {
		uint32_t peer = number_file(walk, other->file);

		if (walk->failed || make.files.items[peer].marked)
			continue;
		open_target(walk, peer, other->file);
		add_number(walk, number, PT_MADE_WITH);
		close_target(walk);
	}
}

/* Returns the number of `file`. */
static uint32_t add_targets(struct graph_walk *walk,
                            const struct make_file *file)
{
	uint32_t number = number_file(walk, file);

	if (!walk->failed && !make.files.items[number].marked)
		add_job_target(walk, number, file);
	for (; !walk->failed && make.written < make.files.count;
	     make.written++) {
		struct numbered next = make.files.items[make.written];

		if (next.marked)
			continue;
		open_target(walk, make.written, next.address);
		add_prerequisites(walk, next.address);
		close_target(walk);
	}
	return number;
}

#define FIELD(type, object, offset)                                            \
	(*(type const *)((const char *)(object) + (offset)))

static const void *find_child(struct graph_walk *walk, pid_t pid)
{
	const struct make_version *version = make.version;

	FOR_EACH_IN_LIST (child, walk, (const void *)*make.children,
	                  FIELD(void *, child, version->child_next),
	                  version->child_pid + sizeof pid +
	                          sizeof(struct make_child_flags)) {
		if (FIELD(pid_t, child, version->child_pid) == pid)
			return child;
	}
	return NULL;
}

static bool may_fail(const void *child)
{
	size_t offset = make.version->child_pid + sizeof(pid_t);

	return *make.ignore_errors ||
	       FIELD(struct make_child_flags, child, offset).ignores_errors;
}

static void add_job(struct graph_walk *walk, pid_t child)
{
	struct pt_job job = {
		.stamp = walk->stamp,
		.pid = (uint32_t)child,
		.target = PT_NO_TARGET,
		.flags = make.version->job_flags |
		         (*make.rebuilding_makefiles ? PT_PREPARES : 0) |
		         (*make.not_parallel ? PT_SERIAL : 0),
	};

	if (child != *make.shell_function_pid) {
		const void *entry = find_child(walk, child);
		const struct make_file *file =
			entry ? FIELD(struct make_file *, entry,
		                      make.version->child_file)
			      : NULL;

		if (!file)
			return;
		job.flags |= may_fail(entry) ? PT_MAY_FAIL : 0;
		job.target = add_targets(walk, file);
	}
	if (!walk->failed && batch_open(walk->batch, &job, sizeof job))
		batch_seal(walk->batch, PT_JOB);
}

void batch_add_make_job(struct batch *batch, struct pt_stamp stamp, pid_t child)
{
	struct graph_walk walk = { .batch = batch, .stamp = stamp };
	size_t size = batch->size;

	/* make also reaps in a signal handler, which may interrupt this. */
	if (atomic_flag_test_and_set(&make.busy) ||
	    (!make.version && !recognize_make()))
		return;

	add_job(&walk, child);
	if (walk.failed)
		batch->size = size;
	else
		atomic_flag_clear(&make.busy);
}
