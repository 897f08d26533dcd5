#!/usr/bin/env bats
# Tracing does no harm to programs that are checked, or cannot be hooked.

load ../lib/common

@test "valgrind says nothing about a traced posix_spawnp" {
	need valgrind
	cc -xc - -o spawn <<-'C'
		#include <spawn.h>
		#include <sys/wait.h>
		extern char **environ;
		int main(void)
		{
			pid_t child;
			posix_spawnp(&child, "true", 0, 0, (char *[]){ "true", 0 }, environ);
			return waitpid(child, 0, 0) < 0;
		}
	C
	run -0 phasetrace run -q -- valgrind -q --error-exitcode=9 ./spawn
	[[ -z $output ]]
}

@test "a glob that meets V8's built-ins leaves node working" {
	need node
	for _ in 1 2 3 4; do
		phasetrace run -q --marker '*Compile*' -- node -e 'console.log(1)'
	done
}

@test "a crash is laid to the hooks only if there were any" {
	echo 'int main(void) { __builtin_abort(); }' | cc -xc - -o crash
	run -134 phasetrace run --marker main -- ./crash
	[[ $output == *'hooks may be the cause'* ]]
	run -134 phasetrace run --marker absent -- ./crash
	lacks 'hooks may' <<<"$output"
}

@test "--redact does not take code or a title for a script's name" {
	need node perl
	echo 1 >s.js
	phasetrace run -q -- sh -c 'node -p "1 // SECRET"; node --title SECRET s.js; perl -E "1 # SECRET"'
	phasetrace export --redact --format json | lacks SECRET
}
