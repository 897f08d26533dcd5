#!/usr/bin/env bats
# Finding the last build in .ninja_log.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common
load ../lib/profiles

# log VERSION 'START END DATE OUTPUT'...: writes one, with dates in milliseconds.
log() {
	local row start end date name
	echo "# ninja log v$1" >log
	for row in "${@:2}"; do
		read -r start end date name <<<"$row"
		((date == 0)) || date=$((1750000000000000001 + date * 1000000))
		printf '%s\t%s\t%s\t%s\t%s\n' "$start" "$end" "$date" "$name" "$(md5sum <<<"$name" | head -c 16)"
	done >>log
}

steps_are() {
	totals_hold "[.phases[].name] | sort | join(\" \") == \"$1\"" log
}

@test "logs of real ninjas give the steps that the last build ran" {
	local file
	for file in "$ROOT"/tests/fixtures/ninja_logs/*/*.txt; do
		echo "$file"
		run -0 --separate-stderr phasetrace report --json "$file"
		[[ -z $stderr || $file == */output-touched.txt ]]
		[[ $(jq -r '[.phases[].name] | sort | join(" ")' <<<"$output") == "$(sed -n 's/^# ran: //p' "$file")" ]]
	done
}

@test "rows that are slightly out of order are of one build" {
	log 5 '0 400 395 a.o' '0 400 9395 a.o' '1 1203 10198 c.o' '2 1201 10196 d.o' '1210 1500 10495 app'
	steps_are 'a.o app c.o d.o'
}

@test "a new date on the manifest is no build" {
	log 5 '4000 5000 4995 app' '0 80 60000 build.ninja' '3 4000 3995 b.o' '1 2500 2495 a.o'
	steps_are 'a.o app b.o'
}

@test "cleaning is a build of its own" {
	log 5 '0 3 0 clean' '0 600 595 a.o'
	steps_are a.o
}

@test "a machine that slept during the build does not split it" {
	log 7 '0 9000 1 a.o' '9000 20000 9001 b.o' '20000 30000 920001 c.o'
	steps_are 'a.o b.o c.o'
}

@test "dates from Windows, and in seconds, sort a rewritten log" {
	local unit
	for unit in 7800000000000000:10000000 1500000000:1; do
		printf '%s\t%s\t%s\t%s\t1\n' \
			7000 14000 $((${unit%:*} + 914 * ${unit#*:})) app 0 9000 $((${unit%:*} + 9 * ${unit#*:})) old.obj \
			0 7000 $((${unit%:*} + 907 * ${unit#*:})) main.obj 9000 17000 $((${unit%:*} + 17 * ${unit#*:})) old.lib |
			sed '1i# ninja log v5' >log
		steps_are 'app main.obj'
	done
}

@test "an ambiguous log gives a warning" {
	log 5 '0 50 45 version.h' '0 50 5000 version.h' '0 900 60895 a.o'
	run -0 --separate-stderr phasetrace report log
	[[ $stderr == *'ambiguous: a step with an old date'* && $output == *ambiguous* ]]

	log 5 '900 1000 995 app' '0 30 0 check' '0 900 895 a.o'
	run -0 --separate-stderr phasetrace report log
	[[ $stderr == *'ambiguous: '*'without a date'* ]]
}

@test "samurai's log is refused, since it has no times" {
	log 7 '0 0 1000 a.o' '0 0 2000 app'
	refused samurai log
}

@test "a row that runs into the next is skipped" {
	log 7 '0 100 1 a.o' '0 200 1 b.o' '0 300 1 c.o' '300 400 301 app'
	sed -i '3{N;s/\.o\t.*\n//}' log
	run -0 --separate-stderr phasetrace report --json log
	[[ $stderr == *'line 3'*skipped* ]]
	holds '[.phases[].name] | sort == ["a.o", "app"]' <<<"$output"
}

@test "a row whose start is not a number is skipped with a warning" {
	printf '# ninja log v5\n0\t5\t0\ta.o\t1\nx5\t9\t0\tb.o\t2\n9\t12\t0\tc.o\t3\n' >damaged
	run -0 --separate-stderr phasetrace report --json damaged
	[[ $stderr == *'line 3: '*'skipped that line'* ]]
}
