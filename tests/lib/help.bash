# What --help lists, one a line.

subcommands() {
	phasetrace --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# options_of SUBCOMMAND: their long names.
options_of() {
	phasetrace "$1" --help |
		sed -nE '/^Options:/,$s/^  (-., |    )(--[a-z-]+).*/\2/p'
}
