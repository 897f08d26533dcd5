#!/usr/bin/env bats
# Tracing does no harm to programs that are checked, or cannot be hooked.
# shellcheck disable=SC2154 # launch.bash sets it

load ../lib/common
load ../lib/launch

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

@test "a compiler's crash is laid to --phases, and another program's is not" {
	need clang
	ulimit -c 0
	echo '#pragma clang __debug crash' >crash.c
	run phasetrace run --phases -- clang -cc1 -emit-obj crash.c
	[[ $status -gt 128 && $output == *'hooks may be the cause: try without --phases'* ]]
	run -139 phasetrace run --phases -- sh -c 'kill -SEGV $$'
	lacks 'hooks may' <<<"$output"
}

@test "--redact does not take code or a title for a script's name" {
	need node perl
	echo 1 >s.js
	phasetrace run -q -- sh -c 'node -p "1 // SECRET"; node --title SECRET s.js; perl -E "1 # SECRET"'
	phasetrace export --redact --format json | lacks SECRET
}

@test "--redact keeps a script's name only if it is a file" {
	need node perl
	echo 1 | tee real.js >real.pl
	phasetrace run -q -- sh -c 'perl -I SECRET -w real.pl; node -C SECRET --no-warnings real.js
		perl -lne "1 # SECRET" </dev/null; perl -e1 SECRET; awk -v x=SECRET "BEGIN { SECRET = 1 }"
		perl SECRET; node --unheard-of SECRET real.js; bash --rcfile SECRET -c : SECRET; sh SECRET; :' 2>/dev/null
	for format in html chrome json csv folded; do
		phasetrace export --redact --format $format | tr , "\n" | lacks SECRET
	done
	phasetrace export --redact --format json | jq -e '[.processes[].tool] | contains(["real.pl", "real.js"])'
}

@test "@file is copied only for tools that take response files" {
	echo -DSECRET >token
	for name in curl gcc-upload ccache arm-none-eabi-gcc-13; do cp /bin/true $name; done
	ln -s arm-none-eabi-gcc-13 my-compiler
	ln -s ccache g++
	for command in ./curl ./gcc-upload './curl gcc' './ccache curl'; do
		phasetrace run -q sh -c "$command -d @token"
		run -1 grep -q SECRET phasetrace.data
	done
	for command in ./arm-none-eabi-gcc-13 ./my-compiler ./g++ './ccache distcc clang-19'; do
		phasetrace run -q sh -c "$command -c @token"
		grep -q SECRET phasetrace.data
	done
}

@test "a function with no unwind entry, among many with one, is refused" {
	[[ $(uname -m) == x86_64 ]] || skip 'the function is written for x86-64'
	{
		printf 'void step%d(void) {}\n' {1..40}
		echo '__asm__(".type stepless,@function; stepless: .fill 16,1,0x90; ret; .size stepless,17");'
		echo 'int main(void) { step1(); }'
	} | cc -xc - -o steps
	run -0 phasetrace run --marker stepless --marker step1 -- ./steps
	[[ $(phasetrace report) == *stepless*'no unwind'* ]]
	export_holds '[.phases[].name] == ["step1"]'
}

@test "run keeps the exit status if the summary runs out of memory or crashes" {
	cc -shared -fPIC -xc - -o fault.so <<-'C'
		#include <signal.h>
		#include <stdlib.h>
		#include <unistd.h>
		void *__libc_calloc(size_t count, size_t size);
		static pid_t first;
		__attribute__((constructor)) static void start(void) { first = getpid(); }
		void *calloc(size_t count, size_t size)
		{
			if (!first || getpid() == first || access("built", F_OK) < 0)
				return __libc_calloc(count, size);
			if (atoi(getenv("SIGNAL")) == SIGABRT)
				abort();
			kill(getpid(), atoi(getenv("SIGNAL")));
			return NULL;
		}
	C
	ulimit -c 0
	for fault in '0:out of memory' 9:killed 6:Aborted; do
		rm -f built
		run -3 env LD_PRELOAD="$PWD/fault.so" SIGNAL="${fault%:*}" phasetrace run sh -c ': >built; exit 3'
		[[ $output == *"no summary: ${fault#*:}"*'the trace is in phasetrace.data'* ]]
	done
}

@test "run says that git would list the trace exactly when git would" {
	need git
	export HOME=$PWD/home XDG_CONFIG_HOME=
	mkdir -p home/.config/git tree/a/b
	git init -q tree

	agrees_with_git() {
		local said=0 listed=0
		[[ $(phasetrace run true 2>&1) != *'git does not ignore'* ]] || said=1
		git check-ignore -q phasetrace.data || listed=1
		((said == listed))
	}
	cd tree/a/b
	for rules in '' 'phasetrace.data*' '*.data\r' '\xef\xbb\xbf*.data ' '/phasetrace.data' '#*' a/ /b 'b/' \
		'*.data/' '*.data\n!phase*' 'a\n!*.data' '**/b/*.data' 'a/**' 'a/**/*.data' 'a/*.data' '*\n!*/\n!*.data'; do
		for file in ../../.gitignore ../.gitignore; do
			echo "$file: $rules"
			printf '%b\n' "$rules" >$file
			agrees_with_git
			rm $file
		done
	done
	[[ $(phasetrace run -q true 2>&1; phasetrace run -o mine true 2>&1) != *git* ]]

	git -c user.name=a -c user.email=a@b commit -q --allow-empty -m first
	git worktree add -q "$HOME/linked"
	cd "$HOME/linked"
	agrees_with_git
	for file in ../../tree/.git/info/exclude ../.config/git/ignore ../rules; do
		[[ $file != ../rules ]] || git config --global core.excludesFile \~/rules
		echo '*.data' >$file
		agrees_with_git
		rm $file
	done
}

@test "a sandbox gets no trace of its own, and is said to be shut out" {
	need_unshare --mount
	mkdir out
	# awk's system() starts a shell that does not know its parent.
	script='mount -t tmpfs none out; /bin/true; awk "BEGIN { system(\"env -i /bin/true\") }"; sleep 0.5; ls -A out'
	run -0 phasetrace run -q -o out/trace "${unshare[@]}" sh -c "$script"
	[[ -z $output ]]
	says 'could not write to the trace from a sandbox' "$(phasetrace report out/trace)"

	run -0 env LD_PRELOAD="$LIBRARY" PHASETRACE_OUTPUT="$PWD/out/alone" \
		"${unshare[@]}" sh -c 'mount -t tmpfs none out; /bin/true; env -i /bin/ls -A out'
	[[ -z $output && -s out/alone ]]
}

@test "a chroot with the library gets no trace of its own" {
	need_unshare --mount
	for file in /bin/sleep "$LIBRARY" $(ldd /bin/sleep | grep -o '/[^ ]*'); do
		install -D "$file" "jail/$file"
	done
	mkdir -p "jail/$PWD"
	"${unshare[@]}" phasetrace run -q "$(PATH=$PATH:/usr/sbin command -v chroot)" jail /bin/sleep 0.5
	[[ -z $(find jail -name '*.data') ]]
	says 'could not write' "$(phasetrace report)"
}

@test "a sandbox that shares the directory is traced, and can start another trace" {
	need_unshare --mount
	phasetrace run -q "${unshare[@]}" sh -c "/bin/true; PHASETRACE_OUTPUT='$PWD/inner' /bin/echo"
	[[ $(runs_of true) == 1 && $(runs_of echo inner) == 1 ]]
}

@test "valgrind says nothing about make and its children with every option on" {
	need valgrind make
	printf 'all:\n\t/bin/true\n\t/bin/true; :\n' >Makefile
	run -0 phasetrace run -q --phases --stacks --marker 'posix_spawn*' --marker getenv --counter cpu --files -- \
		valgrind -q --error-exitcode=9 --trace-children=yes make -s
	[[ -z $output ]]
}
