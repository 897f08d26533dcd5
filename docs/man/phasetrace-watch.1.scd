phasetrace-watch(1)

# NAME

phasetrace-watch - show a running build's jobs, cores and memory

# SYNOPSIS

*phasetrace watch* [*--once*] [_FILE_]

# DESCRIPTION

Follows the *phasetrace run* that was started in this directory or below it, or
the one that records into _FILE_. It shows the running jobs, the busy cores, the
memory in use, the steps done and, if a previous trace tells it, the time left.
When the build ends, it prints the summary.

Press q or Ctrl-C to leave; the build goes on. On a pipe, *watch* prints a plain
frame every 10 seconds.

# OPTIONS

*--once*
	Print one frame and exit.

*-h*, *--help*
	List the options.

# EXIT STATUS

0 whether or not the build succeeds. 2 if no build is running, or if its
launcher was killed.

# SEE ALSO

*phasetrace*(1), *phasetrace-run*(1), *top*(1)
