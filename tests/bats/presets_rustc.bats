# --phases in rustc.
# shellcheck disable=SC2016 # they are jq's

load ../lib/common
load ../lib/presets

# A stripped rustc, such as Debian's, has no phase for generating a unit.
setup_file() {
	need rustc
	export FIRST_STAGE=codegen_module
	readelf -SW "$(rustc --print sysroot)"/lib/{,*/}librustc_driver*.so 2>/dev/null |
		grep -qF .symtab && return
	export FIRST_STAGE=LLVM_module_optimize KNOWN_GAPS='`codegen_module` in rustc'
}

@test "rustc's output is unchanged, and each codegen unit has a name and its RSS" {
	need rustc
	unchanged 0 rustc -C codegen-units=4 units.rs
	export_holds '. as $all |
		[.phases[] | select(.name == env.FIRST_STAGE)] as $units |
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

# bats test_tags=rustc
@test "rustc's passes are those of -Z time-passes in the same run" {
	need rustc
	local format=(-Z time-passes-format=json)
	RUSTC_BOOTSTRAP=1 rustc -Z help | grep -q time-passes-format || format=()
	RUSTC_BOOTSTRAP=1 traced_in_copy rustc -Z time-passes "${format[@]}" \
		-C incremental=state --crate-type lib lopsided.rs
	has_no_gaps
	# Two lines are sums.
	sed -nE 's/^time: +([0-9.]+);.*\t(\w+)$/{"pass":"\2","time":\1}/p; s/^time: \{/{/p' \
		traced/std{out,err} | jq -s 'group_by(.pass) |
		map({ name: .[0].pass, count: length, seconds: map(.time) | add } |
		select(.name | IN("total", "codegen_to_LLVM_IR") | not))' >own.json
	# A pass is right, or the report says that some are missing. The bound allows
	# for a preemption. A stripped 1.63 hides the name of LLVM_passes.
	phasetrace report --json | jq -c --slurpfile own own.json '. as $report |
		{ admits: any(.notes[]; test("the passes in rustc")), count: $own[0] | length,
		missing: ([$own[0][].name] - [.phases[].name, "LLVM_passes"]),
		wrong: [$own[0][] as $pass | .phases[] | select(.name == $pass.name and
			(.count != $pass.count or (.total_ns / 1e9 - $pass.seconds | fabs) > 0.25))] }' |
		holds '.count > 40 and .wrong == [] and (.admits or .missing == [])'
}

# bats test_tags=rustc
@test "the largest unit ranks first by memory, with its module, or none is ranked" {
	need rustc
	unchanged 0 rustc --crate-type lib lopsided.rs
	# An incremental build names its units by hashes.
	rm -r traced
	traced_in_copy rustc -C incremental=state --crate-type lib lopsided.rs
	has_no_gaps
	phasetrace report --by unit --top 100 | sed '/^FUNCTION/,$d' | tee report
	grep -E '^[0-9a-z]+ +lopsided::big ' report
	if phasetrace export --format json | holds 'any(.phases[]; .allocated_bytes > 0)' 2>/dev/null; then
		grep -A1 'UNIT, BY ALLOCATION' report | grep -F lopsided::big
	elif ! grep -q 'not ranked by memory' report; then
		export_holds '[.phases[] | select(.name | test("^LLVM_module"))] | sort_by(.start_ns) |
			[.[:-1], .[1:]] | transpose | all(.[0].start_ns + .[0].wall_ns <= .[1].start_ns)'
	fi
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
	has_phases "$FIRST_STAGE" run_linker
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
