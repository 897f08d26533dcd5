phasetrace-diff(1)

# NAME

phasetrace-diff - compare sets of runs, and catch regressions

# SYNOPSIS

*phasetrace diff* [_OPTION_...] [_BEFORE_ _AFTER_]

# DESCRIPTION

Compares wall time, CPU time and peak RSS in total and by role, tool, unit and
phase, largest change first, and marks the changes that are beyond noise. Builds
in different directories match.

The defaults are _phasetrace.data.old_ and _phasetrace.data_. Record each side
with *run --repeat 7*: with too few runs, *diff* shows the differences and says
that it cannot judge them.

For several files a side, write _BEFORE_... *vs* _AFTER_... With three or more
sides it prints a row for each, named by its *run --label*.

# OPTIONS

*--fail-above* _PERCENT_
	Exit with 1 if total wall time, or the recorded counter, is worse by more
	than _PERCENT_ and beyond noise. Too few runs are an error, and so are
	runs of one side that did different work.

*--judge* _WHAT_
	What *--fail-above* judges: *total* (the default), *memory*, *linker-wait*,
	*units* for every unit, or *unit=*_NAME_. May be repeated.

*--json*
	Print one JSON object.

*--markdown*
	Print Markdown, for a CI summary.

*--top* _N_
	Show the _N_ largest changes of each kind. The default is 10.

*--counter* _NAME_
	Judge by this recorded counter, or with *none* by wall time.

*--role* _GLOB_=_ROLE_
	Give _ROLE_ to the tools that match _GLOB_. May be repeated.

*-h*, *--help*
	List the options.

# EXIT STATUS

0, or 1 for a regression under *--fail-above*, or 2 on an error.

# EXAMPLES

```
phasetrace diff --fail-above 5 before.data after.data
```

# SEE ALSO

*phasetrace*(1), *phasetrace-run*(1), *phasetrace-compare*(1),
*phasetrace-aggregate*(1)
