phasetrace-simulate(1)

# NAME

phasetrace-simulate - predict a build with other jobs, faster tools or less memory

# SYNOPSIS

*phasetrace simulate* [_OPTION_...] [_FILE_]

# DESCRIPTION

Replays the steps recorded in _FILE_, by default _phasetrace.data_, under other
conditions. It prints the predicted wall time and peak memory, and what it
assumed.

# OPTIONS

*-j*, *--jobs* _N_
	Run _N_ jobs at once. The default is as recorded.

*--speedup* _ROLE_=_FACTOR_
	Make a role _FACTOR_ times as fast. May be repeated.

*--memory* _SIZE_
	Find the most jobs that fit _SIZE_, such as 16G. With *--jobs*, look no
	higher than _N_.

*--cores* _N_
	Assume a machine of _N_ cores. The default is as recorded.

*--json*
	Print one JSON object.

*--role* _GLOB_=_ROLE_
	Give _ROLE_ to the tools that match _GLOB_. May be repeated.

*-h*, *--help*
	List the options.

# EXAMPLES

```
phasetrace simulate --speedup link=5
phasetrace simulate --cores 32 --memory 16G
```

# SEE ALSO

*phasetrace*(1), *phasetrace-report*(1)
