#!/usr/bin/env bats
# The manual.

load ../lib/common

@test "every link in the manual leads to a file, and to a heading if it names one" {
	for page in "$ROOT"/README.md "$ROOT"/docs/{,internals/}*.md; do
		while IFS='#' read -r file anchor; do
			echo "$page: $file $anchor"
			target=${file:+${page%/*}/$file}
			[[ -e ${target:=$page} ]]
			[[ -z $anchor ]] || sed -n 's/^#\+ //p' "$target" | tr -cd '[:alnum:]_ \n-' |
				tr '[:upper:] ' '[:lower:]-' | grep -qxF -- "$anchor"
		done < <(grep -oP '\]\(\K[^):]+(?=\))' "$page")
	done
}

@test "the README lists every page of the manual" {
	for page in "$ROOT"/docs/{,internals/}*.md; do
		grep -F "(${page#"$ROOT"/})" "$ROOT/README.md"
	done
}
