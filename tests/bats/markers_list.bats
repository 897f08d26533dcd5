# phasetrace markers: what can be hooked.
# shellcheck disable=SC2016 # the loader expands it

load ../lib/common
load ../lib/markers

setup_file() {
	[[ $(uname -m) == x86_64 ]] || skip "entries are patched on x86-64 only"
}

@test "the list holds what a run hooks, and refusals go to stderr" {
	cc -o entries "$PROGRAMS/entries.S"
	phasetrace markers entries '*o[lor][pt]*' >listed 2>refused
	run -1 grep -wE 'too_short|loops' listed
	grep 'too_short cannot be hooked: .*too short' refused
	phasetrace markers ./entries 'entry_*' | awk '/^ / { print $1 }' >listed
	(($(wc -l <listed) == 6))
	run -8 phasetrace run -q --marker "$(paste -sd , listed)" ./entries
	report_holds 'all(.markers[]; .status == "fired")'
}

@test "a pattern matches symbols and demangled names" {
	need c++
	c++ -o throws "$PROGRAMS/throws.cc"
	local pattern
	for pattern in '_ZN4demo5inner*' demo::inner 'demo::in*(int)'; do
		run -0 phasetrace markers throws "$pattern"
		[[ ${lines[*]:1} == '  _ZN4demo5innerEi  demo::inner(int)' ]]
	done
}

@test "a program is found on PATH and listed with its libraries, none of it run" {
	echo '__attribute__((constructor)) void start(void) { creat("ran", 0600); }' |
		cc -include fcntl.h -shared -fPIC -x c -o libown.so -
	mkdir bin
	write_hello
	cc -o bin/hello hello.c -L. -Wl,--no-as-needed,-rpath,'$ORIGIN/..' -lown
	PATH=$PWD/bin:$PATH phasetrace markers hello >listed
	grep -cxE '  (main|start|puts)' listed | grep -x 3
	grep '^  strlen .*PLT only' listed
	[[ ! -e ran ]]
}

@test "what is no dynamic program is an error that names it" {
	write_hello
	cc -o hello hello.c
	cc -c hello.c
	head -c 5000 hello >short
	local file
	for file in hello.c hello.o short missing .; do
		run -2 phasetrace markers "$file"
		[[ $output == phasetrace:*"${file#.}"*:* ]]
	done
	run -2 phasetrace markers
	cc -static-pie -o alone hello.c || skip "no static C library"
	run -2 phasetrace markers alone
	[[ $output == *"statically linked"* ]]
}

@test "a damaged file never crashes the search" {
	cc -O1 -shared -fPIC -nostdlib -o whole.so "$PROGRAMS/plugin.c"
	local size round byte
	size=$(wc -c <whole.so)
	RANDOM=1
	for ((round = 0; round < 30; round++)); do
		cp whole.so damaged.so
		# The headers at the start, and the symbols and sections at the end.
		for byte in $((RANDOM % 700)) $((size - 1 - RANDOM % 1800)){,,,}; do
			printf '\377' | dd of=damaged.so bs=1 seek="$byte" conv=notrunc status=none
		done
		run phasetrace markers damaged.so
		((status == 0 || status == 2))
	done
}
