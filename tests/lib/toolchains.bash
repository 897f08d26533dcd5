# For tests of real builds. Load it after common.bash.

trace() {
	phasetrace run -q -- "$@"
}

# lists FILTER LINE...: the processes that jq's FILTER selects are these, in any
# order, each as its tool, role and any unit. Forks are left out.
lists() {
	local listed
	listed=$(phasetrace export --format json | jq -r ".processes[]
		| select((.forked | not) and ($1))
		| [.tool, .role, .unit // empty] | join(\" \")")
	diff <(printf '%s\n' "${@:2}" | sort) <(sort <<<"$listed")
}

# links_are LINE...: the links are these, as waiter, linker and output's name.
links_are() {
	local listed
	listed=$(phasetrace report --json | jq -r '.links[]
		| "\(.waiter) \(.linker) \(.output | sub(".*/"; ""))"')
	diff <(printf '%s\n' "$@" | sort) <(sort <<<"$listed")
}

# Writes hello.c, a.c and b.c.
write_sources() {
	write_hello
	echo 'int a(void) { return 1; }' >a.c
	echo 'int b(void) { return 2; }' >b.c
}

# write_script FILE LINE...
write_script() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
	chmod +x "$1"
}
