#include "sys/usage.h"

#include "sys/bytes.h"
#include "sys/kernel.h"
#include "sys/startup.h"

static const struct memory_use unknown_memory = { UINT32_MAX, UINT32_MAX };

static uint64_t ns_of(struct timeval time)
{
	return (uint64_t)time.tv_sec * 1000000000 +
	       (uint64_t)time.tv_usec * 1000;
}

struct cpu_time cpu_time_of(const struct rusage *usage)
{
	return (struct cpu_time){ ns_of(usage->ru_utime),
		                  ns_of(usage->ru_stime) };
}

static struct cpu_time cpu_time(int whose)
{
	struct rusage usage = { 0 };

	SYSCALL(SYS_getrusage, whose, &usage);
	return cpu_time_of(&usage);
}

struct cpu_time own_cpu_time(void)
{
	return cpu_time(RUSAGE_SELF);
}

struct cpu_time children_cpu_time(void)
{
	return cpu_time(RUSAGE_CHILDREN);
}

struct memory_use current_memory(void)
{
	char text[128] = { 0 };
	const char *next = text;

	read_text(AT_FDCWD, "/proc/self/statm", text, sizeof text);
	take_decimal(&next);
	unsigned long resident = take_decimal(&next);
	unsigned long file_backed = take_decimal(&next);
	unsigned long page_kib = startup.page_size / 1024;
	if (resident == 0)
		return unknown_memory;
	return (struct memory_use){
		(uint32_t)(resident * page_kib),
		(uint32_t)((resident - file_backed) * page_kib),
	};
}

static void read_field(const char *line, const char *label, uint32_t *kib)
{
	const char *value = after_prefix(line, label);
	if (value)
		*kib = (uint32_t)take_decimal(&value);
}

/* A list of groups comes first and can be long, so the file is streamed. */
static void read_status(int fd, struct memory_status *memory)
{
	char chunk[768] = { 0 }, line[32];
	size_t length = 0;
	long size;

	while ((size = sys_read(fd, chunk, sizeof chunk)) > 0) {
		for (long i = 0; i < size; i++) {
			if (chunk[i] != '\n') {
				if (length < sizeof line - 1)
					line[length++] = chunk[i];
				continue;
			}
			line[length] = '\0';
			length = 0;
			read_field(line, "VmHWM:", &memory->peak_rss_kib);
			read_field(line, "VmRSS:", &memory->rss_kib);
			read_field(line, "RssAnon:", &memory->anonymous_kib);
			read_field(line, "RssShmem:", &memory->shmem_kib);
			if (memory->shmem_kib != UINT32_MAX)
				return;
		}
	}
}

struct memory_status memory_status(void)
{
	struct memory_status memory = { UINT32_MAX, UINT32_MAX, UINT32_MAX,
		                        UINT32_MAX };
	int fd = sys_open(AT_FDCWD, "/proc/self/status", O_RDONLY);

	if (fd >= 0) {
		read_status(fd, &memory);
		sys_close(fd);
	}
	return memory;
}

unsigned usable_cores(void)
{
	unsigned char mask[512] = { 0 };
	long size = SYSCALL(SYS_sched_getaffinity, 0, sizeof mask, mask);
	unsigned cores = 0;

	for (long i = 0; i < size; i++) {
		for (unsigned bits = mask[i]; bits; bits &= bits - 1)
			cores++;
	}
	return cores;
}
