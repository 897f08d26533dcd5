# Tools, roles, units and links of the toolchains of other languages.
# shellcheck disable=SC2016 # jq's variables

load ../lib/common
load ../lib/toolchains

@test "rustc waits for a stand-in linker's 300 ms, although not in waitpid" {
	need rustc
	echo 'fn main() {}' >main.rs
	write_script slow-linker 'sleep 0.3'
	trace rustc -C linker=./slow-linker main.rs
	phasetrace report --json --role 'slow-*=link' | holds '.links | length == 1 and (.[0]
		| .waiter == "rustc" and .linker == "slow-linker" and .output == "main"
		and .wait_ns >= 300e6 and .wait_ns < 3e9 and .waiter_rss_bytes > 20e6)'
}

# write_package NAME MANIFEST_LINE
write_package() {
	mkdir -p "$1/src"
	printf '%s\n' '[package]' "name = '$1'" "version = '0.1.0'" "$2" >"$1/Cargo.toml"
}

@test "cargo's units are crates, and each build script is its package's" {
	need cargo
	echo "workspace.members = ['app', 'my-lib']" >Cargo.toml
	write_package my-lib ''
	write_package app "[dependencies.my-lib]"$'\n'"path = '../my-lib'"
	echo 'fn main() {}' | tee my-lib/build.rs >app/src/main.rs
	touch my-lib/src/lib.rs

	trace cargo build --quiet --offline
	lists '.role == "compile" or .role == "other"' 'rustc compile app' \
		'rustc compile my_lib' 'rustc compile my-lib (build script)' \
		'build-script-build other my-lib (build script)'
	export_holds '[.processes[] | select(.role == "link").unit] | unique
		== ["app", "my-lib (build script)"]'
	report_holds '[.links[].waiter] == ["rustc", "rustc"]
		and all(.links[]; .wait_ns > .linker_ns)'
}

@test "ghc waits for gcc, and no temporary file is a unit" {
	need ghc
	echo 'main = return ()' >Main.hs
	trace ghc -v0 Main.hs
	export_holds '[.processes[].unit // empty] | unique == ["Main", "Main.hs"]'
	lists '.tool == "ghc" and .role == "compile"' 'ghc compile Main.hs'
	report_holds '.assembler_wait_ns > 0 and (.links | length == 1 and (.[0]
		| .waiter == "ghc" and .output == "Main" and .waiter_rss_bytes > 50e6))'
}

@test "zig's link in its own process is a warning, and no linker wait of zero" {
	need zig
	export ZIG_GLOBAL_CACHE_DIR=$PWD/cache ZIG_LOCAL_CACHE_DIR=$PWD/cache
	echo 'export fn _start() void {}' >tiny.zig
	trace zig build-exe -target x86_64-freestanding -fstrip -fno-compiler-rt -fno-ubsan-rt tiny.zig
	lists true 'zig compile tiny.zig'
	report_holds '.linker_wait_ns == null and .linking_ns == null'
	phasetrace report | grep -q '^Warning: zig linked in-process'
}

@test "go's link is named for the program, not for its temporary file" {
	need go
	printf 'package main\nfunc main() {}\n' >main.go
	GOCACHE=$PWD/cache trace go build -o app main.go
	links_are 'go link app'
}

@test "javac compiles" {
	need javac
	echo 'class A {}' >A.java
	trace javac -J-XX:TieredStopAtLevel=1 A.java
	lists '.role == "compile"' 'javac compile A.java'
}
