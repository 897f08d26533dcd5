/*
 * We look where systemd and container runtimes mount the controllers, and do
 * not parse /proc/self/mountinfo: it can be thousands of lines long.
 */

#include "sys/cgroup.h"

#include "sys/bytes.h"
#include "sys/kernel.h"
#include "sys/pages.h"

#include <linux/limits.h>
#include <unistd.h>

/* Version 1 shows "no limit" as a number near 2^63. */
#define NO_MEMORY_LIMIT (UINT64_C(1) << 62)

enum {
	LONGEST_FIXED_PART = 64, /* of a path: the mount point and a file */
};

struct cgroup_reader {
	const char *root;
	struct pt_machine *machine;
	char *dir_end; /* in `path` */
	char text[256];
	char path[PATH_MAX];
	char groups[2 * PATH_MAX]; /* /proc/self/cgroup */
};

/* The text of a file in the current directory, or "". */
static const char *read_file(struct cgroup_reader *reader, const char *name)
{
	put_text(reader->dir_end, name);
	read_text(AT_FDCWD, reader->path, reader->text, sizeof reader->text);
	return reader->text;
}

/* PT_UNMEASURED for anything but digits, such as "max" and "-1". */
static uint64_t take_number(const char **text)
{
	*text += **text == ' ';
	return **text >= '0' && **text <= '9' ? take_decimal(text)
	                                      : PT_UNMEASURED;
}

static uint64_t read_number(struct cgroup_reader *reader, const char *name)
{
	const char *text = read_file(reader, name);

	return take_number(&text);
}

static const char *next_line(const char *text)
{
	text += span_until(text, "\n");
	return text + (*text == '\n');
}

static void lower_quota(struct pt_machine *machine, uint64_t quota_us,
                        uint64_t period_us)
{
	if (quota_us > UINT32_MAX || period_us == 0 || period_us > UINT32_MAX)
		return;

	/* The 32-bit library cannot divide 64-bit numbers without libgcc. */
	uint32_t quota = (uint32_t)quota_us, period = (uint32_t)period_us;
	uint64_t millicores = (uint64_t)(quota / period) * 1000 +
	                      quota % period * 1000 / period;
	if (millicores < machine->quota_millicores)
		machine->quota_millicores = millicores;
}

static void read_memory(struct cgroup_reader *reader, const char *limit_file,
                        const char *events_file)
{
	struct pt_machine *machine = reader->machine;
	uint64_t limit = read_number(reader, limit_file);

	if (limit < NO_MEMORY_LIMIT && limit < machine->memory_limit_bytes)
		machine->memory_limit_bytes = limit;

	/* The nearest cgroup's count has the fewest kills of other work. */
	if (machine->oom_kills != PT_UNMEASURED)
		return;
	for (const char *line = read_file(reader, events_file); *line;
	     line = next_line(line)) {
		const char *count = after_prefix(line, "oom_kill ");
		if (count)
			machine->oom_kills = take_number(&count);
	}
}

static void visit_v1_cpu(struct cgroup_reader *reader)
{
	uint64_t quota_us = read_number(reader, "/cpu.cfs_quota_us");

	if (quota_us != PT_UNMEASURED)
		lower_quota(reader->machine, quota_us,
		            read_number(reader, "/cpu.cfs_period_us"));
}

static void visit_v1_memory(struct cgroup_reader *reader)
{
	read_memory(reader, "/memory.limit_in_bytes", "/memory.oom_control");
}

static void visit_v2(struct cgroup_reader *reader)
{
	const char *text = read_file(reader, "/cpu.max");
	uint64_t quota_us = take_number(&text);

	lower_quota(reader->machine, quota_us, take_number(&text));
	read_memory(reader, "/memory.max", "/memory.events");
}

static const struct cgroup_hierarchy {
	const char *controller; /* as /proc/self/cgroup lists it */
	const char *mount;
	void (*visit)(struct cgroup_reader *reader);
} hierarchies[] = {
	{ "cpu", "/sys/fs/cgroup/cpu", visit_v1_cpu },
	{ "memory", "/sys/fs/cgroup/memory", visit_v1_memory },
	{ "", "/sys/fs/cgroup", visit_v2 },
};

/* The path in a line such as "4:cpu,cpuacct:/docker/1f2e", or NULL. */
static const char *group_in(const char *line, const char *controller)
{
	const char *at = line + span_until(line, ":\n");
	bool listed = false;

	if (*at != ':')
		return NULL;
	do {
		size_t length = span_until(++at, ",:\n");
		listed |= same_bytes(at, length, controller);
		at += length;
	} while (*at == ',');
	return listed && *at == ':' ? at + 1 : NULL;
}

/* Visits the group's directory, and then each ancestor's. */
static void climb(struct cgroup_reader *reader,
                  const struct cgroup_hierarchy *hierarchy, const char *group)
{
	char *top = put_text(put_text(reader->path, reader->root),
	                     hierarchy->mount);

	/* A container may mount only its own part of the tree. */
	for (;; group += 1 + span_until(group + 1, "/\n")) {
		size_t length = span_until(group, "\n");

		if (length >= (size_t)(reader->path + PATH_MAX - top) -
		                      LONGEST_FIXED_PART)
			continue;
		reader->dir_end =
			put_bytes(top, group, length > 1 ? length : 0);
		if (length <= 1 || sys_can_access(reader->path, F_OK))
			break;
	}
	for (;;) {
		hierarchy->visit(reader);
		if (reader->dir_end == top)
			return;
		while (--reader->dir_end > top && *reader->dir_end != '/')
			continue;
	}
}

void cgroup_read(const char *root, struct pt_machine *machine)
{
	struct pages pages = pages_map(sizeof(struct cgroup_reader));
	struct cgroup_reader *reader = (struct cgroup_reader *)pages.data;

	machine->quota_millicores = machine->memory_limit_bytes =
		machine->oom_kills = PT_UNMEASURED;
	if (!reader)
		return;

	reader->root = root;
	reader->machine = machine;
	put_text(put_text(reader->path, root), "/proc/self/cgroup");
	read_text(AT_FDCWD, reader->path, reader->groups,
	          sizeof reader->groups);
	for (const char *line = reader->groups; *line; line = next_line(line)) {
		for (size_t i = 0; i < COUNT_OF(hierarchies); i++) {
			const char *group =
				group_in(line, hierarchies[i].controller);
			if (group)
				climb(reader, &hierarchies[i], group);
		}
	}
	pages_unmap(&pages);
}
