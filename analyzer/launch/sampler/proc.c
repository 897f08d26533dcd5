#include "launch/sampler/proc.h"

#include "base/clock.h"
#include "base/hash.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum {
	STAT_PARENT = 4,
	STAT_FLAGS = 9,
	STAT_MINOR_FAULTS = 10,
	STAT_CHILDREN_USER = 16,
	STAT_CHILDREN_SYSTEM = 17,
	STAT_THREADS = 20,
	STAT_START_TIME = 22,
	STAT_CODE_START = 26,
	STAT_STACK_START = 28,
};

enum {
	FORKED_WITHOUT_EXEC = 0x40, /* the kernel's PF_FORKNOEXEC */
	PATH_SIZE = 64,
	BLOCK_SIZE = 8192,
	RESERVED_FDS = 64,
	MOST_KEPT_FDS = 896,
};

static int open_entry(const struct proc *proc, pid_t pid, const char *name)
{
	char path[PATH_SIZE];

	snprintf(path, sizeof path, "%d/%s", pid, name);
	return openat(proc->dir, path, O_RDONLY | O_CLOEXEC);
}

/* The kernel returns a list one page per read, and other files in one read. */
static bool read_from_start(struct proc *proc, int fd)
{
	struct buffer *text = &proc->text;
	char block[BLOCK_SIZE];
	ssize_t size;

	buffer_truncate(text, 0);
	if (fd < 0)
		return false;
	do {
		size = pread(fd, block, sizeof block, (off_t)text->size);
		buffer_add(text, block, MAX(size, 0));
	} while (size > BLOCK_SIZE / 4);
	return size >= 0;
}

bool proc_read(struct proc *proc, pid_t pid, const char *name)
{
	int fd = open_entry(proc, pid, name);
	bool read = read_from_start(proc, fd);

	if (fd >= 0)
		close(fd);
	return read;
}

static bool read_entry(struct proc *proc, struct proc_entry *entry,
                       enum proc_file file, const char *name)
{
	int *fd = &entry->fds[file];

	if (!*fd && entry->keep_open && proc->spare_fds > 0) {
		*fd = open_entry(proc, entry->pid, name);
		*fd = MAX(*fd, 0);
		proc->spare_fds -= *fd > 0;
	}
	return *fd ? read_from_start(proc, *fd)
	           : proc_read(proc, entry->pid, name);
}

void proc_forget(struct proc *proc, struct proc_entry *entry)
{
	for (size_t i = 0; i < PROC_FILE_COUNT; i++) {
		if (!entry->fds[i])
			continue;
		close(entry->fds[i]);
		proc->spare_fds++;
	}
	*entry = (struct proc_entry){ .pid = entry->pid };
}

bool proc_read_link(struct proc *proc, pid_t pid, const char *name)
{
	char path[PATH_SIZE], target[PATH_MAX];

	snprintf(path, sizeof path, "%d/%s", pid, name);
	ssize_t size = readlinkat(proc->dir, path, target, sizeof target);
	buffer_truncate(&proc->text, 0);
	buffer_add(&proc->text, target, MAX(size, 0));
	return size > 0;
}

static bool read_children(struct proc *proc, struct proc_entry *entry,
                          pid_t thread)
{
	char name[PATH_SIZE / 2];

	snprintf(name, sizeof name, "task/%d/children", thread);
	return thread == entry->pid
	               ? read_entry(proc, entry, PROC_CHILDREN, name)
	               : proc_read(proc, entry->pid, name);
}

static void add_children(struct proc *proc, struct proc_entry *entry,
                         pid_t thread, struct pids *children)
{
	char *end;

	read_children(proc, entry, thread);
	for (const char *next = buffer_text(&proc->text);; next = end) {
		pid_t child = (pid_t)strtol(next, &end, 10);
		if (child <= 0)
			break;
		VECTOR_PUSH(&children->list, child);
	}
}

static int count_spare_fds(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) < 0 ||
	    limit.rlim_cur < RESERVED_FDS)
		return 0;
	return (int)MIN(limit.rlim_cur - RESERVED_FDS, MOST_KEPT_FDS);
}

const char *proc_open(struct proc *proc)
{
	struct proc_entry own = { .pid = getpid() };
	char self[PATH_SIZE] = "";

	*proc = (struct proc){ .dir = open("/proc", O_PATH | O_CLOEXEC),
		               .last_pid_fd = -1,
		               .spare_fds = count_spare_fds() };
	if (readlinkat(proc->dir, "self", self, sizeof self - 1) < 0)
		return "/proc is not mounted";
	if (strtol(self, NULL, 10) != own.pid)
		return "/proc belongs to another pid namespace";
	if (!read_children(proc, &own, own.pid))
		return "this kernel's /proc does not list children";
	if (proc->spare_fds > 0)
		proc->last_pid_fd = openat(proc->dir, "sys/kernel/ns_last_pid",
		                           O_RDONLY | O_CLOEXEC);
	return NULL;
}

void proc_close(struct proc *proc)
{
	if (proc->dir > 0)
		close(proc->dir);
	if (proc->last_pid_fd > 0)
		close(proc->last_pid_fd);
	buffer_release(&proc->text);
}

int64_t proc_last_pid(struct proc *proc)
{
	char digits[PATH_SIZE] = "";

	if (proc->last_pid_fd < 0 ||
	    pread(proc->last_pid_fd, digits, sizeof digits - 1, 0) <= 0)
		return UNKNOWN;
	return strtol(digits, NULL, 10);
}

/* What clock_getcpuclockid() computes, without its extra system call. */
int64_t proc_cpu_ns(pid_t pid)
{
	return clock_read((clockid_t)(~(unsigned)pid << 3 | 2));
}

int64_t proc_tick_ns(void)
{
	return SECOND / sysconf(_SC_CLK_TCK);
}

/* The addresses of another user's process are hidden, so hash its name. */
static uint64_t layout_of(const int64_t *fields, const char *text, size_t named)
{
	if (fields[STAT_CODE_START] == 0)
		return 0;
	if (fields[STAT_STACK_START] == 0)
		return hash_bytes(0, text, named);
	return hash_combine(fields[STAT_CODE_START], fields[STAT_STACK_START]);
}

bool proc_stat(struct proc *proc, struct proc_entry *entry,
               struct proc_stat *stat)
{
	int64_t fields[STAT_STACK_START + 1] = { 0 };

	if (!read_entry(proc, entry, PROC_STAT, "stat"))
		return false;
	/* The program's name may contain anything, even parentheses. */
	const char *text = buffer_text(&proc->text);
	char *name_end = strrchr(text, ')');
	if (!name_end || strlen(name_end) < sizeof ") R")
		return false;

	char letter = name_end[2], *next = name_end + 3;
	for (size_t i = STAT_PARENT; i < COUNT_OF(fields); i++)
		fields[i] = (int64_t)strtoull(next, &next, 10);
	*stat = (struct proc_stat){
		.parent = (pid_t)fields[STAT_PARENT],
		.threads = (int)fields[STAT_THREADS],
		.asleep = strchr("STt", letter),
		.stopped = letter == 'T',
		.ended = strchr("ZX", letter) && fields[STAT_THREADS] <= 1,
		.forked = fields[STAT_FLAGS] & FORKED_WITHOUT_EXEC,
		.layout = layout_of(fields, text, name_end - text),
		.born_ns = fields[STAT_START_TIME] * proc_tick_ns(),
		.children_cpu_ns = (fields[STAT_CHILDREN_USER] +
		                    fields[STAT_CHILDREN_SYSTEM]) *
		                   proc_tick_ns(),
		.faults = fields[STAT_MINOR_FAULTS],
	};
	return true;
}

void proc_threads(struct proc *proc, pid_t pid, int threads, struct pids *tids)
{
	if (threads <= 1) {
		VECTOR_PUSH(&tids->list, pid);
		return;
	}

	int fd = open_entry(proc, pid, "task");
	DIR *tasks = fd < 0 ? NULL : fdopendir(fd);
	if (!tasks)
		return;
	for (const struct dirent *task; (task = readdir(tasks));) {
		if (task->d_name[0] != '.')
			VECTOR_PUSH(&tids->list,
			            (pid_t)strtol(task->d_name, NULL, 10));
	}
	closedir(tasks);
}

/* A child is listed under the thread that started it. */
void proc_children(struct proc *proc, struct proc_entry *entry, int threads,
                   struct pids *children)
{
	struct pids tids = { 0 };

	proc_threads(proc, entry->pid, threads, &tids);
	FOR_EACH (tid, &tids.list)
		add_children(proc, entry, *tid, children);
	VECTOR_RELEASE(&tids.list);
}

struct proc_memory proc_memory_now(struct proc *proc, struct proc_entry *entry)
{
	struct proc_memory memory = unknown_memory;
	char *next;

	if (!read_entry(proc, entry, PROC_STATM, "statm") ||
	    strtoll(buffer_text(&proc->text), &next, 10) == 0)
		return memory;
	memory.rss_bytes = strtoll(next, &next, 10) * getpagesize();
	int64_t file_backed = strtoll(next, &next, 10) * getpagesize();
	memory.anonymous_bytes = MAX(memory.rss_bytes - file_backed, 0);
	return memory;
}

/* The last number of the line that `label` starts. */
static int64_t labelled(const struct proc *proc, const char *label,
                        int64_t unit)
{
	const char *next = strstr(buffer_text(&proc->text), label);
	int64_t value = UNKNOWN;
	char *end;

	for (next = next ? next + strlen(label) : ""; *next && *next != '\n';
	     next = end) {
		int64_t number = strtoll(next, &end, 10);
		if (end == next)
			break;
		value = number * unit;
	}
	return value;
}

struct proc_memory proc_memory_peak(struct proc *proc, struct proc_entry *entry)
{
	struct proc_memory memory = unknown_memory;

	read_entry(proc, entry, PROC_STATUS, "status");
	memory.anonymous_bytes = labelled(proc, "\nRssAnon:", 1024);
	memory.rss_bytes = labelled(proc, "\nVmRSS:", 1024);
	memory.peak_rss_bytes = labelled(proc, "\nVmHWM:", 1024);
	memory.shmem_bytes = labelled(proc, "\nRssShmem:", 1024);
	memory.nspid = labelled(proc, "\nNSpid:", 1);
	return memory;
}

struct proc_memory proc_memory_shared(struct proc *proc, pid_t pid)
{
	struct proc_memory memory = unknown_memory;

	proc_read(proc, pid, "smaps_rollup");
	memory.anonymous_bytes = labelled(proc, "\nAnonymous:", 1024);
	memory.rss_bytes = labelled(proc, "\nRss:", 1024);
	memory.proportional_bytes = labelled(proc, "\nPss_Anon:", 1024);
	memory.shmem_bytes = labelled(proc, "\nPss_Shmem:", 1024);
	return memory;
}
