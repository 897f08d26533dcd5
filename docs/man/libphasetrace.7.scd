libphasetrace(7)

# NAME

libphasetrace - trace a build with no launcher

# SYNOPSIS

*LD_PRELOAD=libphasetrace.so* _PROGRAM_ [_ARGUMENT_...]

# DESCRIPTION

The library records the program and all its descendants. By default the first
traced process, the _root_, records into a private temporary file. At exit it
prints a summary and the file's path on standard error. A program like *ls*(1)
(no known build tool, no children, no phases) prints nothing and leaves no file.

The library cannot enter static or set-user-ID programs, or see work done by a
server that was already running. *phasetrace-run*(1) adds a sampler, which sees
static programs and memory over time.

If the loader does not find the library, use the full path that
*pkg-config --variable=preload phasetrace* prints.

# ENVIRONMENT

*PHASETRACE_OUTPUT*=_FILE_
	Append to _FILE_, creating it if needed. Many roots may do so at once, and
	together they are one run.

*PHASETRACE_SUMMARY*=0|1
	Print the summary. The default is 1, or 0 with *PHASETRACE_OUTPUT*.

*PHASETRACE_MARKERS*=_PATTERN_[=_LABEL_],...
	Time the functions whose symbols match, as phases named _LABEL_.

*PHASETRACE_PHASES*=1
	Record the phases of known compilers and linkers.

*PHASETRACE_GRANULARITY*=_MICROSECONDS_
	Sum shorter phases by name instead of listing them. The default is 500.

*PHASETRACE_FILES*=1
	Record the files that each process reads and writes.

*PHASETRACE_STACKS*=1
	Record the call stack at each spawn.

*PHASETRACE_COUNTER*=_NAME_
	Also count *cpu*, *page-faults* or *instructions* at each event.

# SEE ALSO

*phasetrace*(1), *phasetrace_begin*(3), *ld.so*(8)
