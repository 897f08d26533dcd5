phasetrace(1)

# NAME

phasetrace - show where a build's time and memory went

# SYNOPSIS

*phasetrace* _COMMAND_ [_OPTION_...] [_ARGUMENT_...]

*LD_PRELOAD=libphasetrace.so* _PROGRAM_ [_ARGUMENT_...]

# DESCRIPTION

phasetrace records every process of a build: how long each compiler, assembler
and linker took, how long the build waited for the linker, and how much memory
each process and its waiting parent held. It works with stock tools, and needs
no root, ptrace or daemon.

```
phasetrace run -- make -j8
phasetrace report --by unit
phasetrace export -o build.html
```

# COMMANDS

*run*
	Run a build, record it and print a summary. See *phasetrace-run*(1).

*watch*
	Show the jobs, cores and memory of a running build. See *phasetrace-watch*(1).

*report*
	Show where a build's time and memory went. See *phasetrace-report*(1).

*aggregate*
	Show where repeated runs vary. See *phasetrace-aggregate*(1).

*diff*
	Compare sets of runs, and catch regressions. See *phasetrace-diff*(1).

*compare*
	Run commands in turns, and say how they differ. See *phasetrace-compare*(1).

*relink*
	Run a recorded link again under each linker. See *phasetrace-relink*(1).

*simulate*
	Predict a build with other jobs, faster tools or less memory. See
	*phasetrace-simulate*(1).

*export*
	Write a timeline page, or data for other tools. See *phasetrace-export*(1).

*markers*
	List the functions that can be timed. See *phasetrace-markers*(1).

*completions* bash|zsh|fish
	Print the script that completes phasetrace in that shell.

# OPTIONS

*-h*, *--help*
	List the commands or, after a command, its options.

*-V*, *--version*
	Print the version.

# TERMS

Process
	One program image. A fork and the exec after it are one process. An exec
	in place ends one process and starts the next.

Tool
	The name of the resolved file or script, without directory, target triplet or
	version: *gcc* for *cc*, *ld.bfd*, *configure*.

Role
	One of *build*, *shell*, *driver*, *preprocess*, *compile*, *assemble*,
	*link*, *lto*, *archive*, *cache*, *probe* and *other*.

Unit
	What a process worked on: a source file, a crate, a module or the linked
	file.

Wall time
	From the parent's spawn call to the process's end.

Self time
	The part of wall time with no child running.

Weighted time
	Self time, shared among the processes that work at once: four parallel
	compiles of 1 s get 0.25 s each.

CPU time, peak RSS
	The process's own, without its children.

Linker wait
	The sum of the links' wall times. A link is a linker, together with the
	drivers above it that compile nothing.

Phase
	A named interval on one thread of a process.

Peak memory
	The largest sum, at one moment, of the anonymous and shared resident
	memory of all processes. A page counts once however many processes map it.

CPU wait
	The time that a process was ready to run but had no CPU.

Opaque
	A process that the library could not enter, such as a static program.

# FILES

_phasetrace.data_, _phasetrace.data.old_
	The latest and the previous trace of *run*, which the other commands read
	by default. A trace holds whole command lines, and has mode 0600.

# ENVIRONMENT

*NO_COLOR*
	Turns colour off. Without it, only a terminal gets colour.

*libphasetrace*(7) lists the variables that control recording.

# EXIT STATUS

*run* ends as its command does. The others exit with 0, or 2 on an error, and
*--fail-above* with 1 for a regression.

# SEE ALSO

*libphasetrace*(7), *phasetrace_begin*(3), *perf*(1), *time*(1)
