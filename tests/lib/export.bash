# Traces and checks for the tests of exports.

build_staged() {
	cc -D_GNU_SOURCE -I"$ROOT/preload/include" -o "$1" "$ROOT/tests/programs/staged.c" -pthread -ldl
}

# record_project FILE: traces a parallel make of three sources, a generator with
# phases of its own, an archive and a link. Works in the current directory.
record_project() {
	build_staged staged
	echo 'int one(void) { return 1; }' >one.c
	echo 'int two(void) { return 2; }' >two.c
	echo 'int one(void), two(void); int main(void) { return one() + two(); }' >main.c
	printf '%s\n' 'app: main.o libparts.a generated; cc -o $@ main.o libparts.a' \
		'libparts.a: one.o two.o; ar rc $@ $^' \
		'generated:; ./staged generate tables touch $@' >Makefile
	phasetrace run -q --phases --stacks -o "$1" -- make -s -j3 CFLAGS=-DTOKEN=hunter2
}

# record_on HOST FILE COMMAND...: traces the command on a machine of that name.
record_on() {
	unshare -Uru true 2>/dev/null || skip 'no namespace can be made'
	# shellcheck disable=SC2016 # for the inner shell
	unshare -Uru sh -c 'hostname "$0" && exec "$@"' "$1" phasetrace run -q -o "$2" -- "${@:3}"
}

# sql CSV QUERY: the file is the table `t`.
sql() {
	sqlite3 -bail :memory: ".import --csv $1 t" "$2" 2>&1
}

need_browser() {
	need chromium
	need_node_modules
}

need_node_modules() {
	need node
	[[ -d $ROOT/tests/browser/node_modules ]] || skip 'needs: npm ci --prefix tests/browser'
}
