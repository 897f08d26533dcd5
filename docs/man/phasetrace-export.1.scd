phasetrace-export(1)

# NAME

phasetrace-export - write a timeline page, or data for other tools

# SYNOPSIS

*phasetrace export* [_OPTION_...] [_FILE_...]

# DESCRIPTION

Merges each _FILE_, by default _phasetrace.data_, and writes the result in one
of these formats. The output's extension chooses the format.

*html* (.html)
	A timeline in one file, which works offline.

*chrome* (.trace.json)
	Trace events, for Perfetto and speedscope.

*json* (.json)
	Processes, phases and GC pauses.

*csv* (.csv)
	A row for each process and phase.

*folded* (.folded)
	Stacks for flame graphs.

*otlp* (.otlp.json)
	Spans for OpenTelemetry, as JSON lines. They hang below the span that
	*TRACEPARENT* named when *phasetrace run* started.

# OPTIONS

*--format* json|chrome|html|csv|folded|otlp
	What to write, whatever the extension.

*-o*, *--output* _OUT_
	Replace the file _OUT_, atomically. The default is standard output.

*--min-duration* _TIME_
	Leave out what took less than _TIME_, such as 5ms.

*--redact*
	Leave out arguments and home directories, for sharing.

*--role* _GLOB_=_ROLE_
	Give _ROLE_ to the tools that match _GLOB_. May be repeated.

*-h*, *--help*
	List the options.

# EXAMPLES

```
phasetrace export --redact -o build.html
phasetrace export --format chrome --min-duration 1ms -o build.json
```

# SEE ALSO

*phasetrace*(1), *phasetrace-report*(1)
