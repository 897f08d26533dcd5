# --phases in the compilers that collect garbage: ghc and scalac.
# shellcheck disable=SC2016 # they are jq's

load ../lib/common
load ../lib/presets

# bats test_tags=ghc
@test "ghc is unchanged, also when it fails, and its waits are phases" {
	need ghc
	unchanged 0 ghc -dynamic Main.hs
	has_phases systool:as systool:cc systool:linker
	has_no_gaps
	unchanged 1 sh -c 'echo "wrong = main + True" >>Main.hs && ghc -c Main.hs'
	export_holds '.gc != []'
}

# bats test_tags=ghc
@test "ghc's collections are those of +RTS -s" {
	need ghc
	traced_in_copy ghc -c Main.hs +RTS -s -RTS
	local count seconds
	read -r count seconds < <(awk '/^ *Gen +[0-9]/ { n += $3; s += $8 }
		END { print n, s }' traced/stderr)
	export_holds "(.gc | length == $count and $count > 0) and
		((.gc | map(.wall_ns) | add) / 1e9 - $seconds | fabs) < 0.003"
}

# bats test_tags=ghc
@test "with -ddump-timings, ghc's passes and tools are in one table, and count once" {
	need ghc
	traced_in_copy ghc -dynamic -ddump-timings Main.hs
	has_no_gaps
	# GHC announces more passes than it prints.
	sed -nE 's/( \[.*\])?: alloc=.*//p' traced/stdout | sort | uniq -c |
		awk '{ $1 = $1; print }' >printed
	phasetrace report --json | jq -r '.phases[] | "\(.count) \(.name)"' >recorded
	grep -x '1 Desugar' printed
	run -1 grep -vxFf recorded printed
	report_holds '.phases | (.[] | select(.name == "systool:linker") | .count == 1) and
		any(.name == "Renamer/typechecker" and .gc_ns != null)'
	# The total is that of ghc's phases alone, without those of cc1 and ld.
	local total
	total=$(phasetrace report --by phase | awk '$1 == "total" { print $2 * ($3 == "s" ? 1e9 : 1e6) }')
	export_holds ".processes as \$all | [.phases[] | select(\$all[.process].tool |
		test(\"^ghc\")) | .self_ns] | add / $total | 0.97 < . and . < 1.03"
}

@test "a collection during ghc's wait for a tool is corrected for" {
	need ghc
	printf '#!/bin/sh\nsleep 0.5\nexec cc "$@"\n' >slow
	chmod +x slow
	traced_in_copy ghc -c Main.hs -pgma "$PWD/slow" +RTS -I0.05 -RTS
	report_holds '.phases[] | select(.name == "systool:as") |
		.gc_ns > 0 and .total_ns > 5e8 and .gc_ns < .total_ns'
}

# bats test_tags=scalac
@test "scalac's phases are those of its own profile, and its classes the same" {
	need scalac java
	export JAVA_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn8m"
	in_copy own scalac -Yprofile-enabled -Yprofile-destination ../own.csv Hello.scala
	traced_in_copy scalac Hello.scala
	diff -r own traced
	diff <(grep -E '^(EventType\()?main' own.csv | cut -d, -f6 | sort -u) \
		<(phasetrace report --json | jq -r '.phases[].name' | sort -u)
	export_holds '.processes as $all | .phases[] | select(.name == "typer") |
		$all[.process].tool == "java" and .cpu_ns > 0 and .user_ns >= 0 and
		.idle_ns >= 0 and .allocated_bytes > 0 and .heap_bytes > 0 and
		.start_ns > $all[.process].start_ns'
	export_holds '.gc != [] and all(.gc[]; .cause != null)'
	has_no_gaps
	phasetrace report --by phase --top 100 >table
	grep 'HEAP AFTER' table
	lacks MegaPhase <table
}

# A scalac that prints its arguments, in old/ without a profiler and in new/ with.
build_mock_scalac() {
	mkdir old new
	echo 'package scala.tools.nsc; public class Main {
		public static void main(String[] arguments) {
			System.out.print(String.join(" ", arguments)); } }' >Main.java
	javac -d classes Main.java
	jar -cf old/scala-compiler.jar -C classes .
	mkdir classes/scala/tools/nsc/profile
	touch classes/scala/tools/nsc/profile/Profiler.class
	jar -cf new/scala-compiler.jar -C classes .
}

@test "flags are added only to a scalac that has them and was given none" {
	need java javac jar
	build_mock_scalac
	local traced=(phasetrace run -q --phases java) main=scala.tools.nsc.Main

	run -0 "${traced[@]}" --add-modules java.base -cp 'new/*' "$main" A.scala
	[[ $output == "-Yprofile-enabled -Yprofile-destination:"*" A.scala" ]]

	run -0 "${traced[@]}" -cp old/scala-compiler.jar "$main" A.scala
	[[ $output == A.scala ]]
	notes "phases skipped scalac"

	# From Scala 3.6, the class path is a jar whose manifest names the others.
	cp -R new 'new jars'
	echo 'Class-Path: missing.jar ../new%20jars/scala-compiler.jar' >manifest
	jar -cfm old/scala.jar manifest
	run -0 "${traced[@]}" -cp old/scala.jar "$main" A.scala
	[[ $output == "-Yprofile-enabled "* ]]

	echo -Yprofile-enabled >options
	run -0 "${traced[@]}" -cp new/scala-compiler.jar "$main" A.scala @options
	[[ $output == "A.scala @options" ]]
	notes "a profile of its own"

	run -0 "${traced[@]}" -cp new/scala-compiler.jar Main.java "$main"
	[[ $output == "$main" ]]
}
