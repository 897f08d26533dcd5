phasetrace-markers(1)

# NAME

phasetrace-markers - list the functions that can be timed

# SYNOPSIS

*phasetrace markers* [_OPTION_...] _PROGRAM_ [_PATTERN_]

# DESCRIPTION

Lists the functions of _PROGRAM_ and its start-up libraries, without running it.
_PATTERN_ is a glob for a symbol or its demangled name. Each line starts with the
symbol to pass to *run --marker*.

# OPTIONS

*-h*, *--help*
	List the options.

# EXAMPLES

```
phasetrace markers ld.bfd 'bfd_elf_final*'
phasetrace run --marker bfd_elf_final_link=output -- cc hello.c
```

# SEE ALSO

*phasetrace*(1), *phasetrace-run*(1), *phasetrace_begin*(3)
