phasetrace-relink(1)

# NAME

phasetrace-relink - run a recorded link again under each linker

# SYNOPSIS

*phasetrace relink* [_OPTION_...] [_FILE_]

# DESCRIPTION

Runs the longest link in _FILE_, by default _phasetrace.data_, with the recorded
linker and with each of bfd, gold, lld and mold that is installed. The linkers
take turns. It prints the wait, CPU time, peak memory and output size of each,
and the flag that selects the fastest.

The output, maps and other side outputs go to a temporary directory. If the
link's inputs are gone, it prints a *phasetrace compare* command to use instead.

It runs a command from _FILE_, so that must be a trace that you recorded on this
host, and that only you can write.

# OPTIONS

*--link* _OUTPUT_
	Take the link that wrote _OUTPUT_.

*--with* _LINKER_,...
	Try these values of *-fuse-ld=*, after the recorded linker.

*--repeat* _N_
	Take exactly _N_ rounds. The default is 10, and then more, up to 50, while
	the result is unclear.

*--json*
	Print one JSON object.

*--markdown*
	Print Markdown, for a CI summary.

*-q*, *--quiet*
	Show no progress.

*-h*, *--help*
	List the options.

# EXIT STATUS

0, even if some linkers fail. 2 if all fail, if the inputs are gone, or on
another error.

# EXAMPLES

```
phasetrace run -- make -j8
phasetrace relink --with lld,mold
```

# SEE ALSO

*phasetrace*(1), *phasetrace-compare*(1)
