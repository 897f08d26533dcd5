phasetrace-compare(1)

# NAME

phasetrace-compare - run commands in turns, and say how they differ

# SYNOPSIS

*phasetrace compare* [_OPTION_...] _COMMAND_ _COMMAND_...

# DESCRIPTION

Each _COMMAND_ is one string for *sh*(1). A round runs each once, so that drift
in the machine's speed falls on all. *compare* prints a row for each, with its
change from the first, and then what accounts for the difference.

The commands read nothing, and what they print is shown only if they fail.

# OPTIONS

*--repeat* _N_
	Take exactly _N_ rounds. The default is 10, and then more, up to 50, while
	the result is unclear.

*--warmup* _N_
	First take _N_ rounds without tracing.

*--prepare* _COMMAND_
	Run this shell command, untraced, before each run. Give it once, or once for
	each command.

*--fail-above* _PERCENT_
	Exit with 1 if a command is worse than the first by more than _PERCENT_, and
	beyond noise.

*--judge* _WHAT_
	What *--fail-above* judges: *total* (the default), *memory*, *linker-wait*,
	*units* for every unit, or *unit=*_NAME_. May be repeated.

*--json*
	Print one JSON object.

*--markdown*
	Print Markdown, for a CI summary.

*--top* _N_
	Show the _N_ largest changes of each kind. The default is 3.

*-o*, *--output* _PREFIX_
	Keep the traces in _PREFIX_.1.data, _PREFIX_.2.data and so on. The default is
	_phasetrace_.

*--role* _GLOB_=_ROLE_
	Give _ROLE_ to the tools that match _GLOB_. May be repeated.

*-q*, *--quiet*
	Show no progress.

*-h*, *--help*
	List the options.

# EXIT STATUS

0, or 1 for a regression under *--fail-above*, or 2 on an error or if a command
fails.

# EXAMPLES

```
phasetrace compare --prepare 'make clean' 'make CC=gcc' 'make CC=clang'
```

# SEE ALSO

*phasetrace*(1), *phasetrace-diff*(1), *phasetrace-relink*(1)
