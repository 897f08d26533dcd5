#ifndef PT_SYS_USAGE_H
#define PT_SYS_USAGE_H

/* What this process has used. A size that cannot be read is UINT32_MAX. */

#include <stdint.h>
#include <sys/resource.h>

struct cpu_time {
	uint64_t user_ns;
	uint64_t system_ns;
};

struct memory_use {
	uint32_t rss_kib;
	uint32_t anonymous_kib;
};

struct memory_status {
	uint32_t peak_rss_kib; /* of this image: ru_maxrss is inherited */
	uint32_t anonymous_kib;
	uint32_t rss_kib;
	uint32_t shmem_kib;
};

struct cpu_time cpu_time_of(const struct rusage *usage);

/* Both include the images that this one replaced. */
struct cpu_time own_cpu_time(void);
struct cpu_time children_cpu_time(void);

struct memory_use current_memory(void);
struct memory_status memory_status(void);

unsigned usable_cores(void);

#endif
