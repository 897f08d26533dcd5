phasetrace_begin(3)

# NAME

phasetrace_begin, phasetrace_begin_with, phasetrace_end, phasetrace_gc_begin,
phasetrace_gc_end - mark a program's own phases

# SYNOPSIS

```
#include <phasetrace.h>

void phasetrace_begin(const char *name);
void phasetrace_begin_with(const char *name, size_t count,
                           const char *const *args);
void phasetrace_end(void);
void phasetrace_gc_begin(void);
void phasetrace_gc_end(void);
```

There is nothing to link. *pkg-config --cflags phasetrace* finds the header.

# DESCRIPTION

*phasetrace_begin*() begins a phase, and *phasetrace_begin_with*() begins a phase
with _count_ arguments, such as a file name. *phasetrace_end*() ends this thread's
innermost open phase. Phases nest, and belong to the
thread that begins them.

Call *phasetrace_gc_begin*() and *phasetrace_gc_end*() on one thread, around a
garbage collection that pauses the program.

Strings are copied, and _errno_ is left as it was. Without *libphasetrace*(7)
the functions do nothing.

# SEE ALSO

*phasetrace*(1), *phasetrace-report*(1), *libphasetrace*(7)
