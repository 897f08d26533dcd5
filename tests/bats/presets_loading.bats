# Which programs --phases loads the module into.

load ../lib/common

# module_in NAME OPTION...: whether a copy of cat with that name has the module.
module_in() {
	cp "$(command -v cat)" "$1"
	phasetrace run -q "${@:2}" "./$1" /proc/self/maps >maps
	grep -q libphasetrace.so maps
	grep -c libphasetrace-markers maps | sed 's/^0$/no/; s/^[0-9]*$/yes/'
}

@test "--phases loads the module only into a program that has a preset" {
	for name in cc1 ld x86_64-linux-gnu-ld.bfd a-ld-ld clang-19 arm-clang-7.0 ghc-stage2 java; do
		[[ $(module_in "$name" --phases) == yes ]]
	done
	for name in sed cc cc11 xcc1 ldd a-ldd clang-tidy clang- ghc-stage22 'cc1 cc1plus' javac; do
		[[ $(module_in "$name" --phases) == no ]]
	done
	[[ $(module_in cc1) == no ]]
	[[ $(module_in sed --phases --marker absent) == yes ]]
}
