libphasetrace(7)

# NAME

libphasetrace - trace a build with no launcher

# SYNOPSIS

*LD_PRELOAD=libphasetrace.so* _PROGRAM_ [_ARGUMENT_...]

# DESCRIPTION

The library records the program and all that it starts. The first traced process
is the _root_. With no variable set it records into a new private temporary file
and, when it exits, prints a short summary and the file's path on standard
error. A root that is no known build tool, started nothing and had no phases
prints nothing and leaves nothing.

The library cannot enter static or set-user-ID programs, or see work done by a
server that was already running. *phasetrace-run*(1) adds a sampler, which sees
static programs and memory over time.

Where the loader does not search the library's directory, give its full path, which
*pkg-config --variable=preload phasetrace* prints.

# ENVIRONMENT

*PHASETRACE_OUTPUT*=_FILE_
	Append to _FILE_, creating it if needed. Many roots may do so at once, and
	together they are one run.

*PHASETRACE_SUMMARY*=0|1
	Whether a root prints its summary. By default it does without
	*PHASETRACE_OUTPUT*, and does not with it.

*PHASETRACE_MARKERS*=_PATTERN_[=_LABEL_],...
	Time the functions whose symbols match, as phases named _LABEL_.

*PHASETRACE_PHASES*=1
	Record the phases of known compilers and linkers.

*PHASETRACE_GRANULARITY*=_MICROSECONDS_
	Sum shorter phases by name instead of listing them. The default is 500.

*PHASETRACE_STACKS*=1
	Record the call stack at each spawn.

*PHASETRACE_COUNTER*=_NAME_
	Also count *cpu*, *page-faults* or *instructions* at each event.

# SEE ALSO

*phasetrace*(1), *phasetrace_begin*(3), *ld.so*(8)
