# Made-up profiles and small builds, for the tests of aggregate and diff.

# profile FILE [NAME:START:LENGTH[:THREAD]]...: a Chrome trace, in microseconds.
profile() {
	local event name start length thread separator=
	{
		printf '{"traceEvents":['
		for event in "${@:2}"; do
			IFS=: read -r name start length thread <<<"$event"
			printf '%s{"ph":"X","name":"%s","ts":%s,"dur":%s,"pid":1,"tid":%s}' \
				"$separator" "$name" "$start" "$length" "${thread:-1}"
			separator=,
		done
		echo ']}'
	} >"$1"
}

# A project with two sources of one name, an archive and a link.
write_project() {
	local source
	mkdir -p "$1/src" "$1/lib"
	for source in src/a src/util lib/b lib/util; do
		echo "int ${source/\//_}(int n) { return n * 3; }" >"$1/$source.c"
	done
	echo 'int main(void) { return 0; }' >"$1/src/main.c"
	cat >"$1/Makefile" <<-'EOF'
		app: $(patsubst %.c,%.o,$(wildcard src/*.c)) libx.a; $(CC) -o $@ $^
		libx.a: lib/b.o lib/util.o; rm -f $@ && ar rcS $@ $^ && ranlib $@
	EOF
}

# build_project DIR FILE [RUN_OPTION...]
build_project() {
	phasetrace run -q -o "$2" --prepare "rm -f $1/*/*.o" "${@:3}" -- \
		make -s -j4 -C "$1"
}

aggregate_holds() {
	"$SANITIZED" aggregate --json "${@:2}" | holds "$1"
}

diff_holds() {
	"$SANITIZED" diff --json "${@:2}" | holds "$1"
}

# See the source for its arguments.
build_touch_pages() {
	cc -I"$ROOT/preload/include" -o touch_pages "$ROOT/tests/programs/touch_pages.c"
}

# Makes $SANITIZED able to run commands, by putting a copy beside the library.
sanitized_launcher() {
	local dir=$BATS_FILE_TMPDIR/launcher
	[[ -d $dir ]] || { mkdir "$dir" && cp "$SANITIZED" "$BUILD"/libphasetrace*.so "$dir"; }
	SANITIZED=$dir/phasetrace
}
