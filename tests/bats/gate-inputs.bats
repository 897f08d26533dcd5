#!/usr/bin/env bats
# Runs that `diff --fail-above` must not judge.
# shellcheck disable=SC2016 # sh expands them

load ../lib/common

@test "the gate refuses a side where one run built and the others did nothing" {
	echo 'int main(void) {}' >m.c
	phasetrace run -q -o before --repeat 4 --prepare 'rm -f m' -- make -s m
	rm m
	phasetrace run -q -o after --repeat 4 -- make -s m
	run -2 phasetrace diff --fail-above 5 before after
	[[ $output == *'after: its runs did different work'*--prepare* ]]
	run -2 phasetrace diff --fail-above 5 after before
	phasetrace diff --fail-above 5 before before
	phasetrace diff before after
}

@test "the gate refuses unlike runs of a build that has no compiler" {
	printf 'out:\n\t@touch out\n' >Makefile
	phasetrace run -q -o side --repeat 4 -- make -s
	run -2 phasetrace diff --fail-above 5 side side
	[[ $output == *'different work'*programs* ]]
}

@test "a failed warm-up or preparation moves the earlier -o trace aside, and overwrites nothing" {
	phasetrace run -q -o after --repeat 4 true
	cp after before
	run -1 phasetrace run -o after --warmup 1 false
	[[ $output == *'the earlier after is now after.old'* ]]
	run -2 phasetrace diff --fail-above 5 before after

	phasetrace run -q -o after true
	cp after second
	run -125 phasetrace run -o after --prepare false true
	[[ ! -e after ]]
	cmp before after.old
	cmp second after.1.old
}

@test "a failed warm-up leaves a file that is no trace" {
	echo notes >out
	run -1 phasetrace run -o out --warmup 1 false
	[[ $(<out) == notes ]]
}

@test "a failed warm-up moves the default trace aside too" {
	phasetrace run -q --repeat 4 true
	phasetrace run -q --repeat 4 true
	cp phasetrace.data baseline
	run -1 phasetrace run --warmup 1 false
	run -2 phasetrace diff --fail-above 5
	cmp baseline phasetrace.data.old
}

@test "profiles with equal times are separate runs" {
	echo 'Parser [Main]: alloc=100 time=2.000' | tee one >two
	phasetrace diff --json one two vs one | holds '.runs_before == 2'
	export_holds '.phases | length == 2' one two one
}
