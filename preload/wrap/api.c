/* The functions of phasetrace.h, which load the module at their first call. */

#include "session/module_loader.h"
#include "sys/real.h"

#include <errno.h>

void phasetrace_begin(const char *name);
void phasetrace_begin_with(const char *name, size_t count,
                           const char *const *args);
void phasetrace_end(void);
void phasetrace_gc_begin(void);
void phasetrace_gc_end(void);

#define FORWARD(function, ...)                                                 \
	do {                                                                   \
		const struct pt_module *module = module_get();                 \
		int saved_errno = errno;                                       \
		if (module)                                                    \
			module->function(__VA_ARGS__);                         \
		errno = saved_errno;                                           \
	} while (0)

PT_EXPORT void phasetrace_begin(const char *name)
{
	FORWARD(begin, name, 0, NULL);
}

PT_EXPORT void phasetrace_begin_with(const char *name, size_t count,
                                     const char *const *args)
{
	FORWARD(begin, name, count, args);
}

PT_EXPORT void phasetrace_end(void)
{
	FORWARD(end);
}

PT_EXPORT void phasetrace_gc_begin(void)
{
	FORWARD(gc_begin);
}

PT_EXPORT void phasetrace_gc_end(void)
{
	FORWARD(gc_end);
}
