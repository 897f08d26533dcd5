# Generates builds whose steps have a known duration, size and dependencies.
# A plan has a line for each step, after those that it needs:
#     NAME MILLISECONDS MEGABYTES [NEEDED_NAME...]
# The last step is the link.

# Builds `step`, and the same program as `ld`, in the current directory.
build_step_program() {
	cc -O1 -o step "$ROOT/tests/programs/step.c"
	cp step ld
}

# write_build [STYLE [OPTION]] <PLAN: writes Makefile and build.ninja. Commands
# name their files after -o (the default), as bare `operands`, or are `mute`.
write_build() {
	awk -v style="${1:-options}" -v option="${2:-}" '
		function write(program, line,    field, count, name, needs, i, command) {
			count = split(line, field)
			name = field[1]
			for (i = 4; i <= count; i++)
				needs = needs " " field[i]
			command = program " --ms=" field[2] " --mb=" field[3] " " option
			if (style == "options")
				command = command " -o " name needs
			else if (style == "operands")
				command = command " " name needs
			printf "%s:%s\n\t@%s\n", name, needs, command >"Makefile"
			printf "build %s: run%s\n  line = %s\n", name, needs, command >"build.ninja"
		}
		{ plan[NR] = $0; names = names " " $1 }
		END {
			print "all:" names >"Makefile"
			print "rule run\n  command = $line" >"build.ninja"
			for (i = 1; i <= NR; i++)
				write(i < NR ? "./step" : "./ld", plan[i])
		}'
}

# random_plan SEED STEPS MILLISECONDS: steps of about that duration, which need
# up to two earlier ones, and a link of those that nothing else needs.
random_plan() {
	awk -v seed="$1" -v steps="$2" -v ms="$3" '
		function below(bound) {
			seed = (seed * 48271 + 11) % 2147483647
			return int(seed / 64) % bound
		}
		BEGIN {
			for (i = 1; i < steps; i++) {
				line = "s" i ".o " int(ms / 3 + below(ms * 4 / 3)) " " 5 + below(20)
				delete needs
				for (left = i > steps / 4 ? below(3) : 0; left > 0; left--)
					needs[1 + below(i - 1)]
				for (j in needs) {
					line = line " s" j ".o"
					needed[j]
				}
				print line
			}
			line = "app " 2 * ms " 15"
			for (i = 1; i < steps; i++)
				line = line (i in needed ? "" : " s" i ".o")
			print line
		}'
}

# longest_chain <PLAN: the names on its critical path, as a JSON list.
longest_chain() {
	awk '{
			for (i = 4; i <= NF; i++) {
				if (total[$i] > total[$1]) {
					total[$1] = total[$i]
					chain[$1] = chain[$i] ","
				}
			}
			total[$1] += $2
			chain[$1] = chain[$1] "\"" $1 "\""
			if (total[$1] > total[last])
				last = $1
		}
		END { print "[" chain[last] "]" }'
}

# ninja_plan: the plan of a finished build, from ninja's graph and log.
ninja_plan() {
	{
		awk -F '\t' 'NR > 1 { print "time", $4, $2 - $1 }' .ninja_log
		# The log is in order of completion, so what is needed comes first.
		awk -F '\t' 'NR > 1 { print $4 }' .ninja_log | xargs ninja -t query
	} | awk '$1 == "time" { ms[$2] = $3; next }
		/^[^ ]/ { sub(/:$/, ""); printf "%s%s %d 0", end, $0, ms[$0]; end = "\n" }
		/^  [^ ]/ { inputs = $1 == "input:" }
		/^    / && inputs && $NF in ms { printf " %s", $NF }
		END { print "" }'
}

# Builds that only sleep can run side by side: `aside COMMAND...` starts one, and
# `await` fails if any did. A bare `wait` would also wait for bats' own timer.
aside() {
	"$@" &
	ASIDE+=($!)
}

await() {
	local pid
	for pid in "${ASIDE[@]}"; do
		wait "$pid" || return
	done
	ASIDE=()
}
