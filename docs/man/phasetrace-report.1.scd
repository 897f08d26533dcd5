phasetrace-report(1)

# NAME

phasetrace-report - show where a build's time and memory went

# SYNOPSIS

*phasetrace report* [_OPTION_...] [_FILE_...]

# DESCRIPTION

With no option, prints one screen: wall and CPU time, linker and assembler wait,
findings, totals by role, the slowest units, and what was not seen.

Each _FILE_ is a trace, a compiler's own profile or a directory of them, recognised
by content; *-* is standard input. Several are merged. The default is
_phasetrace.data_. A trace may still be growing. If it holds several runs,
*report* shows the run with the median wall time.

# OPTIONS

*--json*
	Print everything as one JSON object, with complete lists. Times are
	nanoseconds, sizes are bytes, and what was not measured is *null*.

*--markdown*
	Print the first screen as GitHub's Markdown, for a CI job's summary. Only
	*--top* and *--role* go with it.

*--by* role|tool|unit|dir|phase|thread|header|template|function
	Print a table of totals. The last five need phases, as from *run --phases*.

*--all-headers*
	With *--by header*, also rank the headers that only system headers include.

*--tree*
	Print each process under the one that started it.

*--passes*
	List phases as they ended, like *rustc -Z time-passes*.

*--critical-path*
	List the steps that bound the wall time.

*--memory*
	Show memory over time, and who held it at the peak.

*--why*
	List the root causes of a rebuild. After a full build, rank the files by what
	touching them would cost. Needs a trace from *run --files*.

*--chain* _FILE_
	Show the chain of steps from a cause to the output _FILE_.

*--top* _N_
	Show the _N_ largest entries of each ranking.

*--role* _GLOB_=_ROLE_
	Give _ROLE_ to the tools that match _GLOB_. May be repeated.

*-h*, *--help*
	List the options.

# EXAMPLES

```
phasetrace report --by unit --top 20
phasetrace report --json | jq .linker_wait_ns
phasetrace report --by phase phasetrace.data main.json
```

# SEE ALSO

*phasetrace*(1), *phasetrace-run*(1), *phasetrace-export*(1)
