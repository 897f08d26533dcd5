phasetrace-markers(1)

# NAME

phasetrace-markers - list the functions that can be timed

# SYNOPSIS

*phasetrace markers* [_OPTION_...] _PROGRAM_ [_PATTERN_]

# DESCRIPTION

Lists the functions of _PROGRAM_ and of the libraries that it starts with, and
runs none of them. _PATTERN_ is a glob for a symbol or its demangled name. Give
*run --marker* the symbol, which comes first on each line.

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
