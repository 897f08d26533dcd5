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

@test "the architecture page has the layers that check-includes enforces" {
	local enforced documented
	enforced=$(sed -nE 's/^\t\t(preload|analyzer)\///p' "$ROOT/scripts/check-includes" | tr -s ' ' | sort)
	documented=$(sed -n '/^## Directories/,/^## /p' "$ROOT/docs/internals/architecture.md" |
		awk -F '|' '$2 ~ /^ `/ { gsub(/[`,]/, ""); $0 = $2 $4; gsub(/^ +| +$/, ""); print }' | tr -s ' ' | sort)
	[[ -n $enforced ]]
	diff <(echo "$enforced") <(echo "$documented")
}
