# --stacks: who started each process.

load ../lib/common

build_spawner() {
	cc -O0 -pthread -Wl,-z,now -o spawner "$@" "$ROOT/tests/programs/spawn_stacks.c"
}

# stacks_hold FILTER: of the list of the stacks of the root's children.
stacks_hold() {
	export_holds "[.processes[] | select(.parent == 0) | .spawn_stack] | $1"
}

@test "each way to spawn has its callers, innermost first, and none of ours" {
	build_spawner
	phasetrace run -q --stacks ./spawner
	stacks_hold 'map(.[:3]) == (["fork", "vfork", "spawn", "system", "popen"] |
		map(["by_" + ., "start_all", "main"]))'
	phasetrace report --tree | grep -w by_vfork
}

@test "a thread's stack is named in a program that is not position-independent" {
	build_spawner -no-pie
	phasetrace run -q --stacks ./spawner thread
	stacks_hold 'length == 5 and all(.[1] == "start_all" and all(. != "main"))'
}

@test "a stack goes on through a marker's hook" {
	build_spawner
	phasetrace run -q --stacks --marker 'by_*' ./spawner
	stacks_hold 'length == 5 and all(.[1:3] == ["start_all", "main"])'
}

@test "the program finds no descriptor taken" {
	build_spawner
	[[ $(phasetrace run -q --stacks ./spawner) == "$(./spawner)" ]]
}

@test "without --stacks there are none" {
	build_spawner
	phasetrace run -q ./spawner
	stacks_hold 'length == 5 and all(length == 0)'
}

@test "a file that was rebuilt gives addresses, never wrong names" {
	local id
	for id in sha1 none; do
		build_spawner -Wl,--build-id=$id
		phasetrace run -q --stacks ./spawner
		stacks_hold '.[0][0] == "by_fork"'
		build_spawner -Wl,--build-id=$id -O1
		stacks_hold '.[0][0] | test("^spawner\\+0x[0-9a-f]+$")'
		phasetrace report | grep 'spawn stacks'
	done
}

@test "a stripped program's addresses are those that addr2line knows" {
	need addr2line strip
	build_spawner
	cp spawner unstripped
	strip spawner
	phasetrace run -q --stacks ./spawner
	local call
	call=$(phasetrace export --format json | jq -r '.processes[1].spawn_stack[0]')
	addr2line -f -e unstripped "${call#spawner+}" | grep -x by_fork
}

@test "C++ is demangled" {
	need c++
	echo '#include <cstdlib>
		namespace build { template <class T> int link(T) { return system("true"); } }
		int main() { return build::link(1); }' >linker.cc
	c++ -o linker linker.cc
	phasetrace run -q --stacks ./linker
	stacks_hold '.[0][:2] == ["int build::link<int>(int)", "main"]'
}

@test "rustc is seen to start its linker" {
	need rustc
	echo 'fn main() {}' >empty.rs
	phasetrace run -q --stacks --phases rustc empty.rs
	export_holds 'any(.processes[].spawn_stack[]?;
		startswith("rustc_codegen_ssa::back::link::"))'
}

@test "a thread that is nearly out of stack still spawns, and the report says so" {
	build_spawner
	phasetrace run -q --stacks ./spawner deep
	stacks_hold 'map(length) == [0]'
	phasetrace report | grep -e '--stacks was skipped'
}
