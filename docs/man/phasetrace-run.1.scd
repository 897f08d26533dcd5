phasetrace-run(1)

# NAME

phasetrace-run - run a build, record it and print a summary

# SYNOPSIS

*phasetrace run* [_OPTION_...] [--] _COMMAND_...

# DESCRIPTION

Starts _COMMAND_ with *libphasetrace*(7) preloaded, writes a trace and prints a
summary on standard error. A sampler follows the process tree through _/proc_,
within 1% of one core, to see static programs and memory over time.

The command inherits descriptors, limits, signal state, process group and
terminal as it would from *env*(1), and an existing *LD_PRELOAD* is kept. A
signal reaches it once, whether it was sent to *run* or to the whole group. An
interrupted or failed build still gets its trace and summary. *run* returns when
its command does, even if a daemon lives on.

A full disk, a file size limit or a deleted trace does not harm the build, and
the report says what is missing.

A *run* inside another *run* records its own subtree, which the outer trace shows
as opaque.

# OPTIONS

*-o*, *--output* _FILE_
	Replace _FILE_ with the trace; *-* is standard output. The default is
	_phasetrace.data_, and the previous trace becomes _phasetrace.data.old_.

*-q*, *--quiet*
	Print no summary and no progress.

*--label* _TEXT_
	Name the run, say by its commit. *diff* and the CSV show the label.

*--repeat* _N_
	Run the command _N_ times, into one trace, and give the median and spread.
	A failed run ends the series, and the trace keeps the runs so far.

*--warmup* _N_
	First run the command _N_ times without tracing.

*--prepare* _COMMAND_
	Run this shell command, untraced, before each run and each warm-up.
	If it or a warm-up fails before the first run, an earlier trace at
	the output _FILE_ is moved to _FILE_.old.

*--phases*
	Record the phases of known compilers and linkers.

*--marker* _PATTERN_[=_LABEL_]
	Time the functions whose symbols match the glob _PATTERN_, as phases named
	_LABEL_. May be repeated.

*--granularity* _MICROSECONDS_
	Sum shorter phases by name instead of listing them. The default is 500.

*--files*
	Record the files that each process reads and writes, for *report --why*.

*--stacks*
	Record the call stack at each spawn.

*--counter* _NAME_
	Also count *cpu*, *page-faults* or *instructions* at each event. A counter
	that the machine lacks is refused before the build starts.

*--role* _GLOB_=_ROLE_
	Give _ROLE_ to the tools that match _GLOB_. May be repeated.

*-h*, *--help*
	List the options.

# ENVIRONMENT

The variables of *libphasetrace*(7) are honoured, except *PHASETRACE_OUTPUT*. An
option wins over its variable.

# EXIT STATUS

The command's own status, or death by the same signal. Otherwise:

125
	*run* itself failed, or *--prepare* did.

126
	The command cannot be run.

127
	The command was not found.

# EXAMPLES

```
phasetrace run -- make -j8
phasetrace run --phases -- cargo build
phasetrace run --repeat 7 --prepare 'make clean' -- make -j8
```

# SEE ALSO

*phasetrace*(1), *phasetrace-report*(1), *phasetrace-diff*(1), *libphasetrace*(7)
