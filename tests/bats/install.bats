#!/usr/bin/env bats
# Installing and packaging what is already built. The benchmark's `packages`
# figure builds from the archive and from a clone.

load ../lib/common
load ../lib/help
load ../lib/launch

teardown() {
	leave_public_directory
}

# make_only TARGET [VARIABLE=VALUE...]: takes the build as it is.
make_only() {
	make -s -C "$ROOT" -o all BUILD="$BUILD" "$@"
}

@test "an installation works after a move, through a link, for any user" {
	local user=()
	enter_public_directory
	(umask 077 && make_only install PREFIX="$PWD/it's here")
	mv "it's here" moved
	ln -s moved/bin/phasetrace link
	if ((EUID == 0)); then need_root && user=(as_nobody); fi
	install -m 755 "$ROOT/tests/lib/main-job" .
	"${user[@]}" ./main-job "$PWD/link" "$PWD/moved/lib/libphasetrace.so"
}

@test "uninstall removes all that install put under DESTDIR, and no more" {
	mkdir -p stage/opt/lib && touch stage/opt/lib/libother.so
	make_only install DESTDIR="$PWD/stage" PREFIX=/opt
	for file in bin/phasetrace lib/libphasetrace.so lib/libphasetrace-files.so include/phasetrace.h \
		share/bash-completion/completions/phasetrace share/zsh/site-functions/_phasetrace \
		share/fish/vendor_completions.d/phasetrace.fish; do
		[[ -s stage/opt/$file ]]
	done
	make_only uninstall DESTDIR="$PWD/stage" PREFIX=/opt
	[[ $(find stage ! -type d) == stage/opt/lib/libother.so ]]
}

@test "pkg-config finds the header and the library of a moved prefix" {
	need pkg-config
	make_only install PREFIX="$PWD/prefix"
	mv prefix moved
	export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig
	[[ "phasetrace $(pkg-config --modversion phasetrace)" == "$(phasetrace --version)" ]]
	echo '#include <phasetrace.h>
		int main(void) { phasetrace_begin("mine"); phasetrace_end(); }' >own.c
	# shellcheck disable=SC2046 # a list of flags
	cc own.c $(pkg-config --cflags --libs phasetrace)
	LD_PRELOAD=$(pkg-config --variable=preload phasetrace) PHASETRACE_OUTPUT=trace ./a.out
	report_holds '[.phases[].name] == ["mine"]' trace
}

# Each library adds about 0.1 ms to every `phasetrace run`.
@test "the command links only the libraries that we have counted" {
	need readelf
	run -0 readelf --dynamic "$BUILD/phasetrace"
	run -0 sed -n 's/.*NEEDED.*\[\(lib.*\)\.so.*/\1/p' <<<"$output"
	[[ $(sort <<<"$output" | xargs) == 'libc libelf libm libz libzstd' ]]
}

@test "the archive has the tracked files, and unpacked it packs the same" {
	need git
	[[ $(git -C "$ROOT" rev-parse --show-toplevel) -ef $ROOT ]] || skip 'not our own git checkout'
	make_only dist BUILD="$PWD"
	tar xf phasetrace-*.tar.gz
	diff <(git -C "$ROOT" ls-files -z | sort -z | tr '\0' '\n') \
		<(find phasetrace-*/ ! -type d -printf '%P\n' | sort)
	make -s -C phasetrace-*/ dist BUILD=build
	cmp phasetrace-*.tar.gz phasetrace-*/build/*.tar.gz
}

@test "the package works unpacked, and depends on what it loads later" {
	need dpkg-deb dpkg-shlibdeps
	copy_build build
	make_only deb BUILD="$PWD/build"
	[[ -z $(find build -mindepth 1 -type d) ]]
	run -0 dpkg-deb --field build/*.deb Depends
	for library in libc6 libelf libunwind zlib libzstd; do
		[[ $output == *$library* ]]
	done
	dpkg-deb --extract build/*.deb root
	LD_LIBRARY_PATH=$PWD/root/usr/lib "$ROOT/tests/lib/main-job" \
		"$PWD/root/usr/bin/phasetrace" libphasetrace.so
}

@test "each command has a manual page with exactly its options" {
	for command in $(subcommands); do
		grep -qxF "*$command*" "$ROOT/docs/man/phasetrace.1.scd"
		diff <(options_of "$command" | sort) \
			<(sed -nE '/^# OPTIONS/,/^# [^O]/s/^(\*-.\*, )?\*(--[a-z-]+)\*.*/\2/p' \
				"$ROOT/docs/man/phasetrace-$command.1.scd" | sort)
	done
}

@test "the manual pages are installed, here under a prefix with a tilde" {
	need scdoc
	# shellcheck disable=SC2088 # as sh and zsh pass it
	HOME=$PWD make_only install-manuals PREFIX='~/.'
	for page in 1/phasetrace.1 1/phasetrace-run.1 3/phasetrace_begin.3 7/libphasetrace.7; do
		grep -q '^\.TH' "share/man/man$page"
	done
}
