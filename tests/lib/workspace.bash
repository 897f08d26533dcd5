# write_workspace FUNCTIONS: a cargo workspace in the current directory, which needs
# no network. Each crate has about FUNCTIONS functions for each unit of weight:
#
#     base (with a build script) <- parser <- checker <- app
#                                <- printer <------------'
#     codec, store <-------------------------------------'

# write_crate NAME FILE FUNCTIONS [NEEDED...]
write_crate() {
	local name=$1 file=$2 functions=$3 needed i
	shift 3
	mkdir -p "$name/src"
	{
		printf '[package]\nname = "%s"\nversion = "0.1.0"\nedition = "2021"\n' "$name"
		echo '[dependencies]'
		for needed; do echo "$needed = { path = \"../$needed\" }"; done
	} >"$name/Cargo.toml"
	{
		for ((i = 0; i < functions; i++)); do
			echo "#[inline(never)] pub fn f$i(n: u64) -> u64 {
				let mut v: Vec<u64> = (0..n).map(|x| x * $i % 97).collect();
				v.retain(|x| x % 5 != $((i % 5)));
				v.iter().fold($i, |a, x| a.rotate_left(3) ^ x) }"
		done
		echo "#[inline(never)] pub fn all(n: u64) -> u64 { 0"
		for ((i = 0; i < functions; i++)); do echo "^ f$i(n)"; done
		for needed; do echo "^ $needed::all(n)"; done
		echo "}"
		[[ $file == lib.rs ]] || echo 'fn main() { println!("{}", all(9)); }'
	} >"$name/src/$file"
}

write_workspace() {
	printf '[workspace]\nresolver = "2"\nmembers = [%s]\n' \
		'"base", "parser", "checker", "printer", "codec", "store", "app"' >Cargo.toml
	write_crate base lib.rs $((2 * $1))
	echo 'fn main() {}' >base/build.rs
	write_crate parser lib.rs $((3 * $1)) base
	write_crate checker lib.rs $((4 * $1)) parser
	write_crate printer lib.rs $((2 * $1)) base
	write_crate codec lib.rs "$1"
	write_crate store lib.rs $((2 * $1))
	write_crate app main.rs "$1" checker printer codec store
}
