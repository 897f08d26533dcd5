# The headers and templates that --phases records in gcc and clang.
# shellcheck disable=SC2016 # jq's variables

load ../lib/common
load ../lib/presets

headers_hold() {
	phasetrace report --json --by header | holds "$@"
}

write_guarded_headers() {
	mkdir -p sub
	printf '#ifndef G\n#define G\nint g(void);\n#endif\n' >guard.h
	printf '#pragma once\nint o(void);\n' >once.h
	printf '\n#include "../guard.h"\n#include "../once.h"' >sub/a.h
	printf '#include "../guard.h"\n#include "../once.h"\n' >sub/b.h
	printf '#include "sub/a.h"\n\n#define B "sub/b.h"\n#include B\n' >main.c
}

# slow.h is slow to parse, and deferred.h is slow only at the end of the file.
write_slow_headers() {
	local i
	for ((i = 0; i < 1500; i++)); do
		echo "struct s$i { int a, b; s$i(int x) : a(x), b(x * $i) {} };"
	done >slow.h
	cat >deferred.h <<-'EOF'
		template <int N> int sum() { return sum<N / 2>() + sum<N - 1>(); }
		template <> inline int sum<0>() { return 0; }
		inline int total() { return sum<700>(); }
	EOF
	echo 'int quick();' | tee first.h >last.h
	printf '#include "%s.h"\n' first slow deferred last >main.cc
}

# cc1plus_without SYMBOL: a copy for `g++ -B .` that does not export it.
cc1plus_without() {
	LC_ALL=C sed "s/\x00$1\x00/\x00X${1:1}\x00/" \
		"$(g++ -print-prog-name=cc1plus)" >cc1plus
	chmod +x cc1plus
}

@test "the headers and their depths are those that -H prints" {
	need gcc g++ clang++
	echo '#include <stdio.h>' >a.c
	printf '#include <%s>\n' cstdio utility >a.cc
	for compile in 'gcc a.c' 'g++ a.cc' 'clang++ a.cc'; do
		# shellcheck disable=SC2086
		phasetrace run -q --phases $compile -H -fsyntax-only 2>printed
		sed -n 's/^\.\.* //p' printed | xargs realpath | sort -u >expected
		phasetrace report --json --by header >report.json
		jq -r '.headers[].path' report.json | sort >paths
		diff <(grep -v predef expected) <(grep -v predef paths)
		jq -r '.headers[] | select(.path | endswith("predef.h") | not) |
			.path as $path | .chains[] |
			"\("." * (.through | length + 1)) \($path)"' report.json >chains
		while read -r dots path; do
			echo "$dots $(realpath "$path")"
		done < <(grep '^\.' printed) >depths
		run -1 grep -vxFf depths chains
	done
}

@test "#includes have their lines, and the skipped ones count against a saving" {
	need gcc clang
	write_guarded_headers
	for compiler in gcc 'gcc -x c++' clang; do
		# shellcheck disable=SC2086
		phasetrace run -q --phases $compiler -fsyntax-only main.c
		headers_hold '.includes | map(select(.path | test("(guard|once).h"))) |
			all(.upper_bound == false) and
			any(.line == 3 and (.path | endswith("/once.h")) and .saving_ns == 0) and
			any(.line == 2 and (.path | endswith("/guard.h")) and .saving_ns == 0)'
		headers_hold '[.includes[] | select(.includer == "main.c" and .line) |
			"\(.line) \(.path | sub(".*/"; ""))"] | sort == ["1 a.h", "4 b.h"]'
	done
}

@test "parsing and deferred templates are charged to their headers" {
	need g++ clang++
	write_slow_headers
	for compiler in g++ clang++; do
		phasetrace run -q --phases "$compiler" -fsyntax-only main.cc
		headers_hold '.headers | map({ (.path | sub(".*/"; "")): .self_ns }) | add |
			([.["first.h"], .["last.h"]] | min) as $quick |
			.["slow.h"] > 20 * $quick and .["deferred.h"] > 10 * $quick and
			.["slow.h"] > 1e7 and .["deferred.h"] > 3e6'
	done
}

@test "a precompiled header stands for what is in it" {
	need g++
	write_slow_headers
	echo '#include "slow.h"' >all.h
	printf '#include "%s.h"\n' all last >main.cc
	phasetrace run -q --phases g++ -x c++-header all.h
	g++ -c main.cc -o plain.o
	phasetrace run -q --phases g++ -c main.cc
	cmp plain.o main.o
	headers_hold '[.includes[] | select(.line) |
		"\(.includer):\(.line) \(.path | sub(".*/"; ""))"] | sort ==
		["main.cc:1 all.h.gch", "main.cc:2 last.h"]'
}

@test "a file that is preprocessed first counts as one compile" {
	need gcc
	write_guarded_headers
	phasetrace run -q --phases gcc -save-temps -c main.c
	headers_hold '.headers | any(.path | endswith("/once.h")) and all(.count == 1)'
}

@test "gcc's instantiations have their names and definitions" {
	need g++
	GRANULARITY=0 unchanged 0 g++ -g -c names.cc
	phasetrace export --format json | jq -r '.phases[] |
		select(.name | startswith("Instantiate")) |
		"\(.name[11:]) \(.args | join(" ") | sub("/.*/"; ""))"' | sort -u >names
	run -1 grep -vxFf names <<-'EOF'
		Class shapes::box<const char*> names.cc:4
		Class shapes::box<(anonymous namespace)::colour, -1>::lid names.cc:10
		Class shapes::crate<shapes::box, true> names.cc:14
		Class shapes::deep<18446744073709551614> names.cc:15
		Class shapes::list<> names.cc:13
		Class shapes::list<int&&, const volatile long int&, int (char, bool), int[]> names.cc:13
		Function (anonymous namespace)::call<main::(lambda)> names.cc:23
		Function shapes::box<const char*>::box names.cc:5
		Function shapes::box<const char*>::~box names.cc:6
		Function shapes::box<const char*>::put<double> names.cc:7
		Function shapes::box<const char*>::operator< <char> names.cc:8
		Function shapes::box<const char*>::operator const char** names.cc:9
	EOF
	# A name of 4,096 types is cut short, and keeps its brackets.
	grep -F ', ...>' names
	diff <(grep nest names | tr -cd '<' | wc -c) <(grep nest names | tr -cd '>' | wc -c)
}

@test "clang's templates have their definitions" {
	need clang++
	GRANULARITY=0 unchanged 0 clang++ -g -c names.cc
	phasetrace report --json --by template | holds '.templates |
		map({ (.name): (.defined_at // "" | sub(".*/"; "")) }) | add |
		.["shapes::box"] == "names.cc:4" and .["shapes::box::put"] == "names.cc:7"'
}

@test "errors in deep instantiations are unchanged" {
	need g++ clang++
	for compiler in g++ clang++; do
		GRANULARITY=0 unchanged 1 "$compiler" -ftemplate-depth=400 \
			-ftemplate-backtrace-limit=4 '-Dfar=far; deep<0> endless' -c names.cc
		has_phases InstantiateClass
	done
}

@test "each part stands aside alone in a gcc that lacks its function" {
	need g++
	write_slow_headers
	trace_without() {
		cc1plus_without "$1"
		phasetrace run -q --phases --granularity 50 g++ -B . -fsyntax-only main.cc
		has_phases parsing InstantiateFunction
	}
	trace_without _Z11linemap_addP9line_maps9lc_reasonjPKcj
	notes "could not record the headers in cc1plus"
	headers_hold '.headers == []'

	trace_without _cpp_find_file
	notes "could not record the #includes that a guard skipped"
	headers_hold '.includes | any(.line == 4)'

	trace_without _Z18get_tree_code_name9tree_code
	notes "could not record the names of templates"
	headers_hold '.includes | any(.line == 4)'
}

@test "clang with modules keeps the headers of LLVM's profile" {
	need clang++
	write_slow_headers
	phasetrace run -q --phases clang++ -fmodules -fmodules-cache-path=. -fsyntax-only main.cc
	notes "could not record the fast headers"
	headers_hold '.headers | any(.path | endswith("/slow.h"))'
}
