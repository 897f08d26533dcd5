# report --by header, template and function, and the findings about them.
# shellcheck disable=SC2016 # they are jq's

load ../lib/common

# Four sources that reach a costly header by different paths, and each
# instantiate a costly template.
write_project() {
	local i
	mkdir -p include src
	ln -s include linked
	{
		echo '#pragma once'
		for i in {1..2500}; do
			echo "struct S$i { int a, b; int sum() const { return a * $i + b; } };"
		done
	} >include/big.h
	cat >include/common.h <<-'END'
		#pragma once
		#include "big.h"
		namespace app {
		template <int N, int M> struct Tree { Tree<N - 1, 2 * M> a; Tree<N - 1, 2 * M + 1> b; };
		template <int M> struct Tree<0, M> {};
		}
	END
	for i in 1:include 2:src/../include 3:linked 4:./include; do
		printf '#include "%s/common.h"\nint size%s = sizeof(app::Tree<DEPTH, 1>);\n' \
			"${i#*:}" "${i%:*}" >"src/${i%:*}.cc"
	done
}

# build COMPILER DEPTH [FLAG...]
build() {
	phasetrace run -q --phases -- sh -c \
		'for i in 1 2 3 4; do "$@" -I. -c src/$i.cc || exit; done' - "$1" -DDEPTH="$2" "${@:3}"
}

check_headers() {
	"$SANITIZED" report --json --by header "$@" | holds '
		[.headers[] | select(.path | test("(common|big)[.]h$"))] as [$common, $big] |
		$common.path == $dir + "/include/common.h" and $common.count == 4 and
		$big.path == $dir + "/include/big.h" and $big.count == 4 and
		$common.total_ns == $common.self_ns + $big.total_ns and
		$big.chains[0].through == [$common.path] and $big.chains[0].count == 4 and
		[.includes[] | select(.path == $big.path) | .includer, .saving_ns] == [$common.path, $big.total_ns]' \
		--arg dir "$(pwd -P)"
}

check_templates() {
	"$SANITIZED" report --json --by template | holds '
		.templates[0] | .name == "app::Tree" and .self_ns <= .total_ns and
		(.instantiations[0] | .name == "app::Tree<10, 1>" and .count == 4) and
		.total_ns == .instantiations[0].total_ns'
}

@test "a header has one path and one row, with g++ and with clang++" {
	need g++ clang++
	write_project
	for compiler in g++ clang++; do
		build "$compiler" 1
		check_headers
		run -0 "$SANITIZED" report --by header
		[[ ${lines[1]} =~ ^include/common.h\ +4\  ]]
		[[ $output != *'stdc-predef.h  src'* ]]
	done
}

@test "clang's own time traces give the same headers" {
	need clang++
	write_project
	phasetrace run -q -- sh -c \
		'for i in 1 2 3 4; do clang++ -DDEPTH=1 -I. -ftime-trace -c src/$i.cc; done'
	check_headers phasetrace.data ./?.json
}

@test "a recursive template is one group, counted once" {
	need g++ clang++
	write_project
	for compiler in g++ clang++; do
		build "$compiler" 10
		check_templates
	done
}

@test "removing an #include saves nothing if another brings the header back" {
	need g++
	write_project
	printf '#include "include/big.h"\n#include "include/common.h"\n' >both.cc
	phasetrace run -q --phases -- g++ -c both.cc
	phasetrace report --json --by header | holds '
		.includes[] | select(.path | endswith("/big.h")) |
		.line == 1 and .total_ns > 0 and .saving_ns == 0 and (.upper_bound | not)'
}

@test "a function is one row with a readable name, in every output" {
	need g++ clang++
	echo 'namespace app { int twice(int x) { return 2 * x; } }' >f.cc
	for compiler in g++ clang++; do
		phasetrace run -q --phases --granularity 0 -- "$compiler" -O1 -c f.cc
		phasetrace report --json --by function |
			holds '[.functions[].name | select(test("twice"))] == ["app::twice"]'
		for format in json chrome html; do
			phasetrace export --format "$format" >exported
			grep -qF 'app::twice(int)' exported
			lacks _ZN3app <exported
		done
		phasetrace report --passes | lacks _ZN3app
	done
}

# time_trace FILE EVENT...: each event is NAME:START_MS:LENGTH_MS:DETAIL.
time_trace() {
	printf '%s\n' "${@:2}" | jq -Rn '{ traceEvents: [inputs | split(":") |
		{ ph: "X", pid: 1, tid: 1, name: .[0], ts: (.[1] | tonumber * 1000),
		  dur: (.[2] | tonumber * 1000), args: { detail: .[3:] | join(":") } }] }' >"$1"
}

@test "a costly header and a costly template are findings, and cheap ones are not" {
	for i in 1 2 3; do
		time_trace "costly$i.json" Source:0:400:/src/common.h \
			'InstantiateClass:400:300:a::Parser<int>' "ExecuteCompiler:0:100$i:"
		time_trace "cheap$i.json" Source:0:100:/src/common.h \
			'InstantiateClass:400:100:a::Parser<int>' "ExecuteCompiler:0:100$i:"
	done
	report_holds '.advice | map([.kind, .subject]) ==
		[["costly-header", "/src/common.h"], ["costly-template", "a::Parser"]] and
		(.[0].evidence | test("40% of compile time, in 3 of 3 files"))' costly?.json
	report_holds '.advice == []' cheap?.json
}

@test "in a traced build, a costly header has a saving, and without phases there is a hint" {
	need g++
	mkdir src
	echo '#include <regex>' >common.h
	for i in 1 2 3 4; do
		echo '#include "common.h"' >"src/$i.cc"
	done
	build g++ 0
	report_holds '.wall_ns as $wall | .advice[] | select(.kind == "costly-header") |
		.subject == "common.h" and .saving_ns > 0 and .saving_ns < $wall'
	phasetrace report | lacks -e 'run --phases'

	phasetrace run -q -- g++ -I. -c src/{1,2,3,4}.cc
	phasetrace report | grep -e 'run --phases'
}

@test "a long name is shortened from the inside, and stays in its column" {
	time_trace long.json "InstantiateClass:0:5:std::map<$(printf 'Key<int>, %.0s' {1..500})int>::node"
	run -0 "$SANITIZED" report --by template long.json
	[[ $output == *'std::map<Key<int>, ...>::node '* ]]
	((${#output} < 400))
}

@test "a page with too many phases drops the shortest, and says so" {
	jq -n '{ traceEvents: [range(4000) | { ph: "X", pid: 1, tid: 1, name: "step",
		ts: (. * 5000), dur: (. + 1), args: { detail: "<\(.)>\("x" * 15000)" } }] }' >many.json
	phasetrace export -o page.html many.json
	(($(stat -c %s page.html) < 35000000))
	grep -q 'leaves out phases shorter than 2[.]0' page.html
	grep -q '3999>x' page.html
}

@test "LLVM's profile is stored compressed" {
	need clang++
	echo '#include <map>' >map.cc
	clang++ -ftime-trace -ftime-trace-granularity=50 -c map.cc
	phasetrace run -q --phases --granularity 50 -- clang++ -c map.cc
	(($(stat -c %s phasetrace.data) * 2 < $(stat -c %s map.json)))
	report_holds 'any(.phases[]; .name == "Source")'
}

@test "no view of a run that used --phases says to use it" {
	phasetrace run -q --phases -- true
	for by in phase header template function; do
		phasetrace report --by "$by" | lacks -e 'run --phases'
	done
}

@test "a redacted page keeps both findings, but not the template's name" {
	for i in 1 2 3; do
		time_trace "$i.json" Source:0:400:/secret/common.h \
			'InstantiateClass:400:300:a::Secret<int>' "ExecuteCompiler:0:100$i:"
	done
	phasetrace export --redact -o page.html ./?.json
	grep -q 'common.h took 40%' page.html
	grep -q 'One template took 30%' page.html
	lacks -e /secret -e a::Secret <page.html
}

@test "precompiling is not said to save the templates that gcc defers" {
	need g++
	mkdir src
	cat >common.h <<-'END'
		template <int N, int M> struct Sum { static int of() { return Sum<N - 1, 2 * M>::of() + Sum<N - 1, 2 * M + 1>::of(); } };
		template <int M> struct Sum<0, M> { static int of() { return M; } };
		inline int total() { return Sum<11, 1>::of(); }
	END
	echo '#include "common.h"' | tee src/{1,2,3}.cc >src/4.cc
	build g++ 0 -fsyntax-only
	report_holds '.wall_ns as $wall | .advice[] | select(.kind == "costly-header") | .saving_ns < $wall / 20'
}

@test "a run of a static program knows that it used --phases" {
	echo 'int main(void) { return 0; }' >static.c
	cc -static -o static static.c || skip 'cannot link statically'
	phasetrace run -q --phases -- ./static
	phasetrace report --by header | lacks -e 'run --phases'
}
