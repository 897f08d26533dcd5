# --phases in rustc.
# shellcheck disable=SC2016 # they are jq's

load ../lib/common
load ../lib/presets

@test "rustc's output is unchanged, and each codegen unit has a name and its RSS" {
	need rustc
	unchanged 0 rustc -C codegen-units=4 units.rs
	export_holds '. as $all |
		[.phases[] | select(.name == "codegen_module")] as $units |
		($units | map(.args[0]) | unique) as $names |
		($names | length == 4 and all(test("^units.*cgu"))) and
		all($units[]; .rss_start_bytes > 1e7 and .rss_end_bytes > 1e7) and
		all("LLVM_module_optimize", "LLVM_module_codegen"; . as $stage |
			$names - [$all.phases[] | select(.name == $stage) | .args[0]] == [])'
}

@test "LLVM's phases lie in their codegen unit, on its thread" {
	need rustc
	GRANULARITY=50 traced_in_copy rustc -O -C codegen-units=2 --emit=obj units.rs
	export_holds '[.phases[] | select(.name == "LLVM_module_codegen")] as $units |
		[.phases[] | select(.name == "OptFunction" and .start_ns)] |
		length > 0 and all(. as $function | any($units[];
			.thread == $function.thread and
			.start_ns <= $function.start_ns + 1e5 and
			$function.start_ns <= .start_ns + .wall_ns))'
}

@test "rustc's passes are those of -Z time-passes in the same run" {
	need rustc
	RUSTC_BOOTSTRAP=1 traced_in_copy rustc -Z time-passes \
		-Z time-passes-format=json -C incremental=state units.rs
	# Two of its lines are sums. The bound allows for a preemption.
	sed -n 's/^time: //p' traced/stderr | jq -s 'group_by(.pass) |
		map({ name: .[0].pass, count: length, seconds: map(.time) | add } |
		select(.name != "total" and .name != "codegen_to_LLVM_IR"))' >own.json
	phasetrace report --json | holds '.phases as $ours | $own[0] |
		length > 40 and all(. as $pass | any($ours[];
			.name == $pass.name and .count == $pass.count and
			(.total_ns / 1e9 - $pass.seconds | fabs) < 0.25))' \
		--slurpfile own own.json
}

@test "a failed compile is unchanged" {
	need rustc
	unchanged 1 sh -c 'echo "fn f() -> u8 { true }" >>units.rs && rustc units.rs'
	has_phases parse_crate type_check_crate
	unchanged 1 sh -c 'echo "fn (" >>units.rs && rustc units.rs'
}

@test "cargo stays fresh, and builds the same" {
	need cargo
	cargo init -q --vcs none --name demo
	phasetrace run -q --phases cargo build -q --offline
	has_phases codegen_module run_linker
	cp target/debug/demo traced
	cargo build -v --offline 2>&1 | grep -w Fresh
	cargo clean -q
	cargo build -q --offline
	cmp traced target/debug/demo
	phasetrace run -q --phases cargo build -v --offline 2>&1 | grep -w Fresh
}

@test "another back end is said to have no codegen units" {
	need rustc
	RUSTC_BOOTSTRAP=1 traced_in_copy rustc -Zcodegen-backend=cranelift units.rs
	notes Cranelift
}
