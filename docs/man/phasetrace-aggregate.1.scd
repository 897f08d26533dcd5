phasetrace-aggregate(1)

# NAME

phasetrace-aggregate - show where repeated runs of a build vary

# SYNOPSIS

*phasetrace aggregate* [_OPTION_...] [_FILE_...]

# DESCRIPTION

Cuts each run into intervals at the starts and ends of processes and phases, and
matches the intervals across runs. Prints the smallest and largest durations and
variances, as ±(max - min)/2; the outliers; the median and spread by role, tool
and phase; and what only some runs have.

Each _FILE_ is a trace of one run or many, or a compiler's own profile. The
default is _phasetrace.data_.

# OPTIONS

*--json*
	Print one JSON object.

*--top* _N_
	Show _N_ entries in each list. The default is 10.

*--counter* _NAME_
	Work in the counter that *run --counter* recorded, instead of time.

*--role* _GLOB_=_ROLE_
	Give _ROLE_ to the tools that match _GLOB_. May be repeated.

*-h*, *--help*
	List the options.

# EXAMPLES

```
phasetrace run --repeat 5 --prepare 'make clean' -- make -j4
phasetrace aggregate
```

# SEE ALSO

*phasetrace*(1), *phasetrace-run*(1), *phasetrace-diff*(1)
