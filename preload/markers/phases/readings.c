#include "markers/phases/readings.h"

#include "format/phase_records.h"
#include "markers/base/host.h"
#include "markers/elf/elf_file.h"
#include "sys/kernel.h"

#include <sys/auxv.h>
#include <sys/resource.h>

enum {
	MAX_READING_LIFETIME_NS = 1000 * 1000,
	RSS_LIFETIME_NS = 20 * 1000 * 1000,
};

static int clock_by_system_call(clockid_t clock, struct timespec *time)
{
	return (int)SYSCALL(SYS_clock_gettime, clock, time);
}

int (*read_clock)(clockid_t, struct timespec *) = clock_by_system_call;
uint64_t reading_lifetime_ns;

static bool take_clock(const struct elf_function *function, size_t pattern,
                       void *vdso)
{
	(void)pattern;
	read_clock = (typeof(read_clock))((char *)vdso + function->address);
	return false;
}

/* The kernel maps the vDSO as a whole file, linked at address 0. */
static void find_vdso_clock(void)
{
	static const char *const names[] = { "__vdso_clock_gettime",
		                             "__kernel_clock_gettime" };
	Elf64_Ehdr *vdso = (Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
	struct elf_file file;

	if (!vdso)
		return;

	size_t size = vdso->e_shoff + vdso->e_shnum * sizeof(Elf64_Shdr);
	if (!elf_file_view(&file, vdso, size) && file.segments[0].p_vaddr == 0)
		elf_functions_each(&file, names, 2, take_clock, vdso);
}

void readings_start(void)
{
	find_vdso_clock();
	reading_lifetime_ns = granularity_ns < MAX_READING_LIFETIME_NS
	                              ? granularity_ns
	                              : MAX_READING_LIFETIME_NS;
}

struct reading reading_take(const struct reading *earlier)
{
	struct reading reading = { .user_ns = PT_UNMEASURED };
	struct rusage usage;

	if (earlier && clock_now() - earlier->rss_time_ns < RSS_LIFETIME_NS) {
		reading.rss_kib = earlier->rss_kib;
		reading.rss_time_ns = earlier->rss_time_ns;
	} else {
		reading.rss_kib = host->rss_kib();
		reading.rss_time_ns = clock_now();
	}
	/* Reading this clock also updates the times that getrusage reports. */
	reading.cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	reading.time_ns = clock_now();
	if (SYSCALL(SYS_getrusage, RUSAGE_THREAD, &usage) == 0)
		reading.user_ns = (uint64_t)usage.ru_utime.tv_sec * 1000000000 +
		                  (uint64_t)usage.ru_utime.tv_usec * 1000;
	return reading;
}

struct reading reading_take_of(uint32_t tid)
{
	/* The clock id that pthread_getcpuclockid() would return. */
	clockid_t clock = (clockid_t)(~tid << 3 | 6);

	return (struct reading){ .time_ns = clock_now(),
		                 .cpu_ns = clock_ns(clock),
		                 .user_ns = PT_UNMEASURED,
		                 .rss_kib = host->rss_kib() };
}
