# A preset is right, or says that it stood aside and why.

load ../lib/common
load ../lib/presets

# trace_mock_rustc FAULT
trace_mock_rustc() {
	need clang
	local llvm
	llvm=$(ldd "$(command -v clang)" | awk '/libLLVM/ { print $3 }')
	[[ $llvm ]] || skip "clang's LLVM is not a shared library"
	cc -shared -fPIC -o librustc_driver-0.so "$ROOT/tests/programs/mock_rustc.c" "$llvm"
	echo 'void compile(char *); int main(int n, char **v) { compile(v[1]); }' |
		cc -xc - -xnone -o rustc ./librustc_driver-0.so
	phasetrace run -q --phases ./rustc "$1" >traced
	./rustc "$1" | cmp - traced
}

passes_are() {
	report_holds "[.phases[].name | select(test(\"^[a-z]+$\"))] | sort == $1"
}

@test "a module is found in any argument, and a missing function loses one phase" {
	trace_mock_rustc none
	passes_are '["first", "inner", "middle"]'
	export_holds '[.phases[] | select(.name | test("^LLVM_module")) | .args[0]] ==
		["cgu.0", "cgu.0"]'
	# shellcheck disable=SC2016 # not a command
	KNOWN_GAPS='`codegen_module` in rustc: a function .* is not among its symbols' has_no_gaps
}

@test "a pointer that was never seen as a module is not used as one" {
	trace_mock_rustc no-module
	notes "some of the names of codegen units"
}

@test "passes that do not pair up are dropped, with those that they could falsify" {
	trace_mock_rustc inlined-end
	passes_are '["first"]'
	notes "some of the passes in rustc: this build has inlined"
	trace_mock_rustc inlined-begin
	passes_are '["first"]'
	notes "some of the passes in rustc: this build has inlined"
}

@test "a hook that should have fired and did not gets a note" {
	trace_mock_rustc no-passes
	notes "the passes in rustc: it never called the function"
}

@test "a renamed function of gcc loses only its own phase" {
	need gcc
	write_hello
	LC_ALL=C sed 's/\x00_ZN11cgraph_node6expandEv\x00/\x00XZN11cgraph_node6expandEv\x00/' \
		"$(gcc -print-prog-name=cc1)" >cc1
	chmod +x cc1
	phasetrace run -q --phases gcc -B . -c hello.c
	has_phases parsing optimisation expand
	# shellcheck disable=SC2016 # not a command
	notes 'could not record `compile function` in cc1'
}

@test "where Zydis cannot be loaded, the note says so and blames no version" {
	need gcc
	[[ $(uname -m) == x86_64 ]] || skip 'only x86-64 needs Zydis'
	local library
	for library in $(/sbin/ldconfig -p | awk '/libZydis/ { print $1 }'); do
		touch "$library"
	done
	write_hello
	LD_LIBRARY_PATH=$PWD phasetrace run -q --phases gcc hello.c
	notes Zydis
	# ld calls this one through a pointer, past the hook in its PLT.
	# shellcheck disable=SC2016 # not a command
	notes '`final link`'
	phasetrace report | tr -s ' \n' ' ' | lacks -E 'not known|inlined|stripped'
}
