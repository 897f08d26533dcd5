/* Tools, roles and units, from command lines as real toolchains write them. */

#include "unit/unit.h"

#include "base/buffer.h"
#include "model/classify/command_line.h"
#include "model/classify/schedulers.h"
#include "model/classify/tool_name.h"
#include "unit/sketch.h"

#include <string.h>

/* Each line is a process, ` => `, and its tool, role and any unit. */
static void expect_with(const struct role_rules *rules,
                        const char *const *lines)
{
	struct run *run = sketch_start();
	struct buffer text = { 0 };

	for (const char *const *line = lines; *line; line++) {
		buffer_truncate(&text, 0);
		buffer_add(&text, *line,
		           (size_t)(strstr(*line, " => ") - *line));
		sketch_add(run, text.data);
	}
	sketch_finish(run, rules);
	FOR_EACH (process, &run->processes) {
		const char *line = lines[process_id(run, process)];

		buffer_truncate(&text, 0);
		buffer_add(&text, line, (size_t)(strstr(line, " => ") - line));
		buffer_format(&text, " => %s %s", process->tool,
		              role_name(process->role));
		if (process->unit)
			buffer_format(&text, " %s", process->unit);
		assert_string_equal(text.data, line);
	}
	buffer_release(&text);
	run_free(run);
}

#define EXPECT(...)                                                            \
	expect_with(NULL, (const char *const[]){ __VA_ARGS__, NULL })

static void names_lose_dir_triplet_and_version(void **state)
{
	static const char *const cases[][2] = {
		{ "/usr/bin/x86_64-linux-gnu-gcc-12", "gcc" },
		{ "aarch64-linux-gnu-g++-13.2", "g++" },
		{ "arm-none-eabi-ld.bfd", "ld.bfd" },
		{ "riscv64-unknown-linux-musl-as", "as" },
		{ "x86_64-w64-mingw32-gcc-posix", "gcc" },
		{ "x86_64-w64-mingw32-gcc-12-win32", "gcc" },
		{ "x86_64-conda-linux-gnu-gcc-ar", "gcc-ar" },
		{ "armv7a-linux-androideabi21-clang++", "clang++" },
		{ "xtensa-esp32-elf-objcopy", "objcopy" },
		{ "x86_64-linux-gnu-lto-dump-12", "lto-dump" },
		{ "tricore-elf-gcc", "gcc" },
		{ "msp430-gcc", "gcc" },
		{ "mipsel-as", "as" },
		{ "avr-objcopy", "objcopy" },
		{ "clang-14", "clang" },
		{ "ghc-9.0.2", "ghc" },
		{ "python3.11", "python" },
		{ "llvm-ar-14", "llvm-ar" },
		{ "/usr/bin/ld.gold (deleted)", "ld.gold" },
		{ "cc1", "cc1" },
		{ "f951", "f951" },
		{ "bzip2", "bzip2" },
		{ "sha256sum", "sha256sum" },
		{ "rust-lld", "rust-lld" },
		{ "archive-install", "archive-install" },
		{ "make-docs", "make-docs" },
		{ "-", "-" },
		{ "", "" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct tool_name name = tool_name_in(cases[i][0]);

		assert_int_equal(name.length, strlen(cases[i][1]));
		assert_memory_equal(name.text, cases[i][1], name.length);
	}
}

/* A process must stay on one line. */
// clang-format off
static void temporary_files_take_their_writers_unit(void **state)
{
	(void)state;
	EXPECT("/bin/gcc-12^cc a.c src/b.c -o app => gcc driver app",
	       " cc1 -quiet a.c -dumpbase x.c -o /tmp/ccAAAAAA.s => cc1 compile a.c",
	       " as --64 -o /tmp/ccBBBBBB.o /tmp/ccAAAAAA.s => as assemble a.c",
	       " cc1 src/b.c -o /tmp/ccAAAAAA.s => cc1 compile src/b.c",
	       " as -o /tmp/ccCCCCCC.o /tmp/ccAAAAAA.s => as assemble src/b.c",
	       " collect2 -o app /tmp/ccBBBBBB.o => collect2 driver app",
	       "  ld.bfd^ld -o app /tmp/ccBBBBBB.o => ld.bfd link app");
	EXPECT("gcc -pipe -c a.c b.c => gcc driver",
	       " cc1 a.c -o - => cc1 compile a.c",
	       " as -o a.o => as assemble a.c",
	       " cc1 b.c -o - => cc1 compile b.c",
	       " as -o b.o => as assemble b.c");
	EXPECT("gcc -save-temps -c a.c => gcc driver a.c",
	       " cc1 -E a.c -o a.i => cc1 preprocess a.c",
	       " cc1 -fpreprocessed a.i -o a.s => cc1 compile a.c",
	       " as -o a.o a.s => as assemble a.c");
}

static void other_temporary_files_take_an_ancestors(void **state)
{
	(void)state;
	EXPECT("/bin/dash^/bin/sh /usr/bin/ghc Main.hs => ghc driver Main.hs",
	       " =ghc-9.0.2 -B/usr/lib/ghc Main.hs => ghc compile Main.hs",
	       "  gcc -x assembler -c /tmp/ghc7_0/ghc_2.s -o Main.o.tmp => gcc driver Main.hs",
	       "   as -o Main.o.tmp /tmp/ghc7_0/ghc_2.s => as assemble Main.hs");
	EXPECT("gcc -flto a.o -o app => gcc driver app",
	       " ld -o app a.o => ld link app",
	       "  lto-wrapper => lto-wrapper lto app",
	       "   gcc -xlto -c /tmp/ccAAAAAA.ltrans0.o => gcc driver app",
	       "    lto1 -fltrans => lto1 lto app",
	       "    as -o /tmp/ccAAAAAA.ltrans0.ltrans.o /tmp/ccDDDDDD.s => as assemble app");
	EXPECT("gcc -x c -c - -o made.o => gcc driver made.o",
	       " cc1 - -o /tmp/ccAAAAAA.s => cc1 compile made.o");
}

static void real_files_are_not_taken_for_temporary(void **state)
{
	(void)state;
	EXPECT("ld -o /opt/cclientd a.o => ld link /opt/cclientd",
	       "clang -c /tmp/ccompile.c => clang compile /tmp/ccompile.c",
	       "clang -c /opt/ghc902/a.c => clang compile /opt/ghc902/a.c");
}

static void a_driver_that_delegates_nothing_does_the_work(void **state)
{
	(void)state;
	EXPECT("clang -c a.c => clang compile a.c",
	       "clang -E a.c => clang preprocess a.c",
	       "clang -c a.s => clang assemble a.s",
	       "clang a.c -o app => clang driver a.c",
	       " clang -cc1 -main-file-name x.c -o /tmp/a-1a2b3c.o -x c a.c => clang compile a.c",
	       " /llvm/lld^ld.lld -o app /tmp/a-1a2b3c.o => lld link app",
	       "zig cc a.c => zig driver a.c",
	       " zig clang a.c -c -o /home/.cache/zig/tmp/1-a.o => zig compile a.c",
	       " zig ld.lld -o a.out => zig link a.out");
}

static void languages_name_crates_modules_and_packages(void **state)
{
	(void)state;
	EXPECT("rustup^cargo build => rustup driver",
	       " =cargo build => cargo build",
	       "  rustc --crate-name app src/main.rs => rustc compile app",
	       "   cc a.o -o /work/deps/app-0123456789abcdef => cc driver app",
	       "    rust-lld -flavor gnu -o /work/deps/app-0123456789abcdef => rust-lld link app",
	       "  rustc --crate-name build_script_build build.rs --out-dir build/my-lib-01 => rustc compile my-lib (build script)",
	       "  /work/build/my-lib-01/build-script-build => build-script-build other my-lib (build script)");
	EXPECT("ghc --make Data.Tree => ghc compile Data.Tree",
	       "f951 a.F90 -cpp=/tmp/ccAAAAAA.f90 a.F90 => f951 compile a.F90",
	       "javac -d out A.java B.java => javac compile A.java and 1 more",
	       "java -cp x.jar dotty.tools.MainGenericCompiler H.scala => java compile H.scala",
	       "java -jar x.jar => java other",
	       "zig build => zig build",
	       "zig build-exe -O Debug m.zig => zig compile m.zig");
	EXPECT("/src/tool: go build => go build tool",
	       " /go/compile -o /tmp/go-build12/b2/_pkg_.a -p net/url a.go => compile compile net/url",
	       " /go/link -o /tmp/go-build12/b1/exe/a.out => link link tool",
	       "go build -o bin/x ./cmd/y => go build bin/x",
	       "/usr/bin/link^link a b => link other");
}

static void archivers_name_the_archive(void **state)
{
	(void)state;
	EXPECT("ar rcs lib.a a.o => ar archive lib.a",
	       "ar -r -c lib.a a.o => ar archive lib.a",
	       "ar --plugin lto.so -rc lib.a a.o => ar archive lib.a",
	       "ar rb first.o lib.a a.o => ar archive lib.a",
	       "ranlib -D lib.a => ranlib archive lib.a");
}

static void any_ld_dot_name_is_a_linker_but_the_loader(void **state)
{
	(void)state;
	EXPECT("ld.mine a.o -o app => ld.mine link app",
	       "ld.so app => ld.so other");
}

static void a_script_is_its_own_tool(void **state)
{
	(void)state;
	EXPECT("/bin/dash^sh -e ./configure --prefix=/ => configure build",
	       " + => configure build",
	       "python3.11 -W ignore /usr/bin/meson setup => meson build",
	       "bash -o pipefail gen.sh => gen.sh shell",
	       "python3 gen.py => gen.py other",
	       "/bin/dash^sh -c make => dash shell",
	       "python3 -m pip => python other",
	       "/bin/busybox^sh -c true => busybox shell");
}

static void a_cache_has_its_compilers_unit(void **state)
{
	(void)state;
	EXPECT("ccache gcc -c a.c => ccache cache a.c",
	       "ccache^/usr/lib/ccache/g++ -c a.cc => ccache cache a.cc",
	       "sccache rustc --crate-name x x.rs => sccache cache x",
	       "ccache gcc --version => ccache probe");
}

static void probes_are_known(void **state)
{
	static const char *const probes[] = {
		"gcc",
		"gcc -v",
		"gcc --version",
		"gcc --help=warnings",
		"gcc -dumpmachine",
		"gcc -print-file-name=crt1.o",
		"gcc -E -dM -",
		"gcc -E -dM -x c /dev/null",
		"gcc -### a.c",
		"gcc -Wl,--version",
		"gcc -Werror -fno-x -c -x c - -o /dev/null",
		"gcc -o conftest conftest.c",
		"./conftest",
		"cc CMakeCXXCompilerId.cpp",
		"make cmTC_12345/fast",
		"cc /b/meson-private/tmpab/testfile.c",
		"/b/CMakeFiles/CMakeScratch/TryCompile-a: ninja",
		"ld -v",
		"ld --help",
		"as --version",
		"ar -h",
		"ar V",
		"rustc -vV",
		"rustc - --crate-name ___ --print=file-names",
		"rustc --print cfg",
		"ghc --numeric-version",
		"compile -V=full",
		"zig version",
		"go env",
		"stranger --version",
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(probes); i++) {
		struct run *run =
			SKETCH(probes[i], " collect2 a.o", "  ld a.o");

		FOR_EACH (process, &run->processes) {
			if (process->role != ROLE_PROBE)
				fail_msg("%s is no probe", probes[i]);
		}
		run_free(run);
	}
}

static void real_work_is_no_probe(void **state)
{
	(void)state;
	EXPECT("clang -v -c a.c => clang compile a.c",
	       "clang -E -dM a.c => clang preprocess a.c",
	       "clang -D --version -c a.c => clang compile a.c",
	       "ld -v a.o => ld link a.out",
	       "ld --print-map --version-script v.map a.o => ld link a.out",
	       "rustc --print link-args a.rs => rustc compile a.rs",
	       "pytest conftest.py => pytest other",
	       "meson --internal exe meson-private/step.dat => meson build");
}

static void one_name_in_two_dirs_is_two_units(void **state)
{
	(void)state;
	EXPECT("make => make build",
	       " /work/a: clang -c main.c => clang compile a/main.c",
	       " /work/b: clang -c main.c => clang compile b/main.c",
	       " /work/b: clang -c only.c => clang compile only.c",
	       " /work/out: clang -c ../src/x.c => clang compile src/x.c",
	       " clang -c /work/src/y.c => clang compile src/y.c",
	       " clang -c ./z.c => clang compile z.c");
}

static void the_users_last_rule_wins_but_for_probes(void **state)
{
	struct role_rule list[] = {
		{ "my*", ROLE_COMPILE },
		{ "myld", ROLE_LINK },
		{ "/opt/*", ROLE_ARCHIVE },
		{ "clang", ROLE_OTHER },
	};
	struct role_rules rules = { { list, COUNT_OF(list), COUNT_OF(list) } };
	const char *const lines[] = {
		"mycc -O a.x -o a.o => mycc compile a.x",
		" + => mycc compile a.x",
		"sh myld a.o -o app => myld link app",
		"/opt/bin/pack => pack archive",
		"mycc --version => mycc probe",
		"clang -c a.c b.c => clang other a.c and 1 more",
		NULL,
	};

	(void)state;
	expect_with(&rules, lines);
}

// clang-format on

static void a_utility_has_no_prefix_or_version(void **state)
{
	(void)state;
	EXPECT("./test2 => test2 other");
	EXPECT("arm-test => arm-test other");
	EXPECT("sh ./test => test shell");
	EXPECT("sh ./install a b => install shell");
}

static void one_row_says_all_about_a_tool(void **state)
{
	struct run *run = sketch_start();

	(void)state;
	sketch_add(run, "remake -j3");
	sketch_add(run, " buck build");
	sketch_finish(run, NULL);

	const struct process *remake = run_process(run, 0);
	const struct process *buck = run_process(run, 1);
	assert_int_equal(scheduler_jobs(scheduler_of(remake), remake), 3);
	assert_int_equal(buck->role, ROLE_BUILD);
	assert_int_equal(tool_of(buck)->remote, REMOTE_SERVER);
	run_free(run);
}

/* `expected` has a sign for each file's use, then its directory and path. */
static void expect_files(const char *command, const char *expected)
{
	static const char signs[] = {
		[FILE_SOURCE] = '*',    [FILE_INPUT] = '<',
		[FILE_OUTPUT] = '>',    [FILE_DEPENDENCIES] = '+',
		[FILE_IN_TEXT] = '~',   [FILE_UNKNOWN] = '?',
		[FILE_UNRELATED] = '-',
	};
	struct run *run = sketch_start();
	struct command_line line = { 0 };
	struct buffer text = { 0 };

	sketch_add(run, command);
	sketch_finish(run, NULL);
	command_line_read(&line, run_process(run, 0));
	FOR_EACH (file, &line.files)
		buffer_format(&text, "%s%c%s%s%s", text.size ? " " : "",
		              signs[file->use], file->dir ?: "",
		              file->dir ? ":" : "", file->path);
	assert_string_equal(buffer_text(&text), expected);
	buffer_release(&text);
	command_line_release(&line);
	run_free(run);
}

static void a_shell_names_its_redirections(void **state)
{
	(void)state;
	expect_files("sh -c gen~<in~>'a~b'~2>log", "<in >a b -log");
	expect_files("sh -c gen~>>out~2>&1~>$X~<<EOF", ">out");
	expect_files("sh -c cd~sub;~test~-f~a~&&~gen~>b",
	             "~/work/sub:-f ~/work/sub:a >/work/sub:b");
	expect_files("sh -c gen~'>quoted'", "");
	expect_files("sh gen.sh -c x", "?gen.sh ?x");
}

static void utilities_name_their_operands(void **state)
{
	(void)state;
	expect_files("cp -f a b dir", "<a <b >dir");
	expect_files("ln -s a", "<a");
	expect_files("strip app", "<app >app");
	expect_files("rm -f a.o", "-a.o");
}

static void other_programs_are_guessed(void **state)
{
	(void)state;
	expect_files("gen --stamp s --src=a -n 50M b", ">s <a ?b");
	expect_files("gen --depfile=a.d -MF b.d", "+a.d +b.d");
	expect_files("gen --deps=a,b", "~a ~b -a,b");
	expect_files("llc -o a.s a.ll b.ll", ">a.s *a.ll ?b.ll");
	expect_files("nasm -MF a.d a.asm -o a.o", "+a.d *a.asm >a.o");
}

/* Every parser gets every short list of awkward words. */
static void no_command_line_is_read_past_its_end(void **state)
{
	static const char *const tools[] = {
		"gcc",     "clang",  "cc1",
		"as",      "ld",     "mold",
		"ar",      "ranlib", "rustc",
		"ghc",     "zig",    "go",
		"compile", "java",   "javac",
		"sh",      "python", "ccache",
		"cp",      "m4",     "build-script-build",
		"/",       "x",      "cmake",
		"strip",
	};
	static const char *const words[] = {
		"",          "-",
		"--",        "-o",
		"-o=",       "-x",
		"-l",        "-c",
		"-W",        "-Wl,",
		"-MD",       "-Xlinker",
		"--plugin",  "rb",
		"--extern",  "--crate-name",
		"-p",        "build_script_",
		"--out-dir", "build",
		"cc",        "-cc1",
		".",         "/",
		"a.",        ".c",
		"a.rs",      ">",
		"=",         "@",
		"/tmp/cc",   "a-",
		"\\",        "\xff",
		"-E",        "2>",
		"cd~'",
	};
	struct run *run = sketch_start();
	struct buffer line = { 0 };
	uint64_t seed = 1;

	(void)state;
	for (int i = 0; i < 20000; i++) {
		buffer_truncate(&line, 0);
		buffer_add_text(&line,
		                tools[random_below(&seed, COUNT_OF(tools))]);
		for (uint64_t left = random_below(&seed, 5); left > 0; left--)
			buffer_format(
				&line, " %s",
				words[random_below(&seed, COUNT_OF(words))]);
		sketch_add(run, line.data);
	}
	sketch_finish(run, NULL);
	FOR_EACH (process, &run->processes)
		assert_non_null(process->tool);
	buffer_release(&line);
	run_free(run);
}

static void an_options_value_is_no_source(void **state)
{
	(void)state;
	EXPECT("clang -cc1 -chain-include a.h -x c m.c => clang compile m.c",
	       "nasm -l a.lst -MD a.d -f elf64 a.asm => nasm assemble a.asm",
	       "nasm -g a.asm => nasm assemble a.asm",
	       "yasm -g dwarf2 -m amd64 a.asm => yasm assemble a.asm",
	       "as -f a.s => as assemble a.s",
	       "nvcc -x cu -rdc true -odir out -c k.cu => nvcc compile k.cu",
	       "go -C tool build => go build tool",
	       "go build -C tool -pgo ./a.pgo => go build tool");
}

static void a_program_is_named_only_if_one_is_made(void **state)
{
	(void)state;
	EXPECT("ld --push-state --pop-state => ld probe",
	       "ld -z noexecstack -Map a.map => ld probe",
	       "ld @gone.rsp => ld link", "ld a.o => ld link a.out",
	       "lld-link /out:a.exe a.obj => lld-link link a.exe",
	       "clang a.h b.h => clang compile",
	       "clang++ --precompile a.cppm => clang++ compile a.cppm",
	       "clang++ -c a.pcm => clang++ compile a.pcm");
}

static void helpers_work_on_the_users_source(void **state)
{
	(void)state;
	EXPECT("nvcc --keep -c a.cu b.cu => nvcc driver",
	       " sh -c x => sh shell", "  cicc a.cu => cicc compile a.cu",
	       " sh -c x => sh shell", "  ptxas a.ptx => ptxas assemble a.cu",
	       " sh -c x => sh shell", "  cicc b.cu => cicc compile b.cu",
	       " sh -c x => sh shell",
	       "  gcc -c b.cudafe1.cpp => gcc driver b.cu",
	       "   cc1plus b.cudafe1.cpp => cc1plus compile b.cu",
	       "ocamlopt m.ml => ocamlopt compile m.ml",
	       " as -o m.o /tmp/camlasm6791d3.s => as assemble m.ml");
}

static void crates_of_one_name_stay_apart(void **state)
{
	(void)state;
	EXPECT("/r/syn-1.0.9: rustc --crate-name syn /r/syn-1.0.9/src/lib.rs"
	       " => rustc compile syn 1.0.9",
	       "/r/syn-2.0.1: rustc --crate-name syn /r/syn-2.0.1/src/lib.rs"
	       " => rustc compile syn 2.0.1",
	       "rustc --crate-name u a/u/src/lib.rs => rustc compile u (a/u)",
	       "rustc --crate-name u b/u/src/lib.rs => rustc compile u (b/u)",
	       "rustc --crate-name app src/lib.rs => rustc compile app",
	       "rustc --crate-name app src/main.rs => rustc compile app",
	       "/t/build/a-b/0123456789abcdef/out/build_script_build"
	       " => build_script_build other a-b (build script)");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_lose_dir_triplet_and_version),
		cmocka_unit_test(temporary_files_take_their_writers_unit),
		cmocka_unit_test(other_temporary_files_take_an_ancestors),
		cmocka_unit_test(real_files_are_not_taken_for_temporary),
		cmocka_unit_test(a_driver_that_delegates_nothing_does_the_work),
		cmocka_unit_test(languages_name_crates_modules_and_packages),
		cmocka_unit_test(archivers_name_the_archive),
		cmocka_unit_test(any_ld_dot_name_is_a_linker_but_the_loader),
		cmocka_unit_test(a_script_is_its_own_tool),
		cmocka_unit_test(a_cache_has_its_compilers_unit),
		cmocka_unit_test(probes_are_known),
		cmocka_unit_test(real_work_is_no_probe),
		cmocka_unit_test(one_name_in_two_dirs_is_two_units),
		cmocka_unit_test(the_users_last_rule_wins_but_for_probes),
		cmocka_unit_test(a_utility_has_no_prefix_or_version),
		cmocka_unit_test(one_row_says_all_about_a_tool),
		cmocka_unit_test(a_shell_names_its_redirections),
		cmocka_unit_test(utilities_name_their_operands),
		cmocka_unit_test(other_programs_are_guessed),
		cmocka_unit_test(no_command_line_is_read_past_its_end),
		cmocka_unit_test(an_options_value_is_no_source),
		cmocka_unit_test(a_program_is_named_only_if_one_is_made),
		cmocka_unit_test(helpers_work_on_the_users_source),
		cmocka_unit_test(crates_of_one_name_stay_apart),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
