#include "model/classify/tools.h"

#include "base/hash.h"
#include "model/classify/schedulers.h"
#include "model/classify/syntax/syntax.h"

#include <pthread.h>

static const struct known_tool clang_variants[] = {
	{ "-cc1", ROLE_COMPILE, .parse = parse_cc1 },
	{ "-cc1as", ROLE_ASSEMBLE, .parse = parse_cc1 },
	{ "-fc1", ROLE_COMPILE, .parse = parse_cc1 },
	{ 0 },
};

static const struct known_tool mold_variants[] = {
	{ "-run", .role = ROLE_OTHER },
	{ "--run", .role = ROLE_OTHER },
	{ 0 },
};

static const struct known_tool zig_variants[] = {
	{ "build", .role = ROLE_BUILD },
	{ "cc", ROLE_DRIVER, TOOL_MAY_COMPILE, .parse = parse_cc },
	{ "c++", ROLE_DRIVER, TOOL_MAY_COMPILE, .parse = parse_cc },
	{ "clang", ROLE_DRIVER, TOOL_MAY_COMPILE, .parse = parse_cc },
	{ "-cc1", ROLE_COMPILE, .parse = parse_cc1 },
	{ "-cc1as", ROLE_ASSEMBLE, .parse = parse_cc1 },
	{ "ld.lld", ROLE_LINK, .parse = parse_ld },
	{ "lld-link", ROLE_LINK, .parse = parse_ld },
	{ "wasm-ld", ROLE_LINK, .parse = parse_ld },
	{ "ar", ROLE_ARCHIVE, .parse = parse_ar },
	{ "ranlib", ROLE_ARCHIVE, .parse = parse_ranlib },
	{ "fmt", .role = ROLE_OTHER },
	{ "fetch", .role = ROLE_OTHER },
	{ "init", .role = ROLE_OTHER },
	{ 0 },
};

static const struct known_tool java_variants[] = {
	{ "com.sun.tools.javac.Main", ROLE_COMPILE, .parse = parse_javac },
	{ "dotty.tools.MainGenericCompiler", ROLE_COMPILE,
	  .parse = parse_javac },
	{ "dotty.tools.dotc.Main", ROLE_COMPILE, .parse = parse_javac },
	{ "scala.tools.nsc.Main", ROLE_COMPILE, .parse = parse_javac },
	{ "org.jetbrains.kotlin.cli.", ROLE_COMPILE, .parse = parse_javac },
	{ "org.gradle.", .role = ROLE_BUILD },
	{ "org.codehaus.plexus.classworlds.", .role = ROLE_BUILD },
	{ "org.apache.tools.ant.", .role = ROLE_BUILD },
	{ 0 },
};

#define SCHEDULER(...) .scheduler = (&(const struct scheduler){ __VA_ARGS__ })

/* Names have no directory, target prefix or version: see tool_name.h. */
static const struct known_tool tools[] = {
	/* C, C++ and Fortran */
	{ "gcc g++ cc c++ cpp c89 c99 c89-gcc c99-gcc musl-gcc xgcc xg++ "
	  "gfortran gccgo gdc icc icpc icx icpx ifort ifx nvcc emcc em++ "
	  "mpicc mpicxx mpif90",
	  ROLE_DRIVER, TOOL_MAY_COMPILE, .parse = parse_cc },
	{ "tcc", ROLE_DRIVER, TOOL_MAY_COMPILE | TOOL_MAY_LINK,
	  .parse = parse_cc },
	{ "clang clang++ clang-cpp flang flang-new", ROLE_DRIVER,
	  TOOL_MAY_COMPILE, .parse = parse_cc, .variants = clang_variants },
	{ "cc1 cc1plus cc1obj cc1objplus f951 go1 d21 gnat1 cicc cudafe++",
	  ROLE_COMPILE, .parse = parse_cc1 },
	{ "llc opt", ROLE_COMPILE, .parse = parse_translator },
	{ "m4 unlit cpphs", ROLE_PREPROCESS, .parse = parse_translator },

	/* Assemblers, linkers, archivers and other binary tools */
	{ "as gas llvm-mc ptxas", ROLE_ASSEMBLE, .parse = parse_as },
	{ "nasm", ROLE_ASSEMBLE, .parse = parse_nasm },
	{ "yasm", ROLE_ASSEMBLE, .parse = parse_yasm },
	{ "collect2", ROLE_DRIVER, .parse = parse_ld },
	{ "ld ld.bfd ld.gold gold lld ld.lld ld64.lld lld-link wasm-ld "
	  "rust-lld ld.mold wild",
	  ROLE_LINK, .parse = parse_ld },
	{ "mold", ROLE_LINK, .parse = parse_ld, .variants = mold_variants },
	{ "lto-wrapper lto1 llvm-lto llvm-lto2", .role = ROLE_LTO },
	{ "ar llvm-ar", ROLE_ARCHIVE, .parse = parse_ar },
	{ "ranlib llvm-ranlib", ROLE_ARCHIVE, .parse = parse_ranlib },
	{ "gcc-ar", ROLE_DRIVER, .parse = parse_ar },
	{ "gcc-ranlib", ROLE_DRIVER, .parse = parse_ranlib },
	{ "strip", ROLE_OTHER, .parse = parse_strip },
	/* Listed only so that a short prefix, as in avr-nm, is removed. */
	{ "nm objcopy objdump size", .role = ROLE_OTHER },

	/* Rust */
	{ "rustc clippy-driver rustdoc", ROLE_COMPILE, .parse = parse_rustc },
	{ "rustup", ROLE_DRIVER, .flags = TOOL_WRAPPER },
	{ "build-script-build build-script-main build_script_build "
	  "build_script_main",
	  ROLE_OTHER, .parse = parse_build_script },
	{ "cargo", ROLE_BUILD, SCHEDULER("--jobs", 'j', .crates = true) },

	/* Go */
	{ "go", ROLE_BUILD, TOOL_BYPASSES_LIBC, .parse = parse_go,
	  SCHEDULER(.jobs_letter = 'p') },
	{ "compile", ROLE_COMPILE, .parse = parse_go_tool },
	{ "asm", ROLE_ASSEMBLE, .parse = parse_go_tool },
	{ "cgo", ROLE_PREPROCESS, .parse = parse_go_tool },
	{ "link", ROLE_LINK, .parse = parse_go_tool },

	/* Other languages */
	{ "ghc", ROLE_COMPILE, .parse = parse_ghc },
	{ "zig", ROLE_COMPILE, TOOL_MAY_LINK, .parse = parse_zig,
	  .variants = zig_variants },
	{ "javac scalac kotlinc", ROLE_COMPILE, .parse = parse_javac },
	{ "fsc", ROLE_COMPILE, .parse = parse_javac, .remote = REMOTE_SERVER },
	{ "java", ROLE_OTHER, TOOL_JVM, .variants = java_variants },
	{ "ocamlc ocamlc.opt ocamlopt ocamlopt.opt swift-frontend dmd ldc2 "
	  "valac",
	  ROLE_COMPILE, .parse = parse_translator },

	/* Caches and distributed compilers */
	{ "ccache buildcache", ROLE_CACHE, .flags = TOOL_WRAPPER },
	{ "sccache", ROLE_CACHE, TOOL_WRAPPER, .remote = REMOTE_SERVER },
	{ "distcc icecc gomacc", ROLE_CACHE, TOOL_WRAPPER,
	  .remote = REMOTE_MACHINES },
	{ "recc rewrapper", ROLE_CACHE, TOOL_WRAPPER | TOOL_LINKS_REMOTELY,
	  .remote = REMOTE_MACHINES },

	/* Build tools */
	{ "make gmake remake", ROLE_BUILD,
	  SCHEDULER("--jobs", 'j', .jobserver = true, .in_passes = true) },
	{ "bmake", ROLE_BUILD, SCHEDULER(NULL, 'j', .jobserver = true) },
	{ "ninja ninja-build samu", ROLE_BUILD,
	  SCHEDULER(NULL, 'j', .beyond_cores = 2) },
	{ "scons", ROLE_BUILD, SCHEDULER("--jobs", .jobs_letter = 'j') },
	{ "muon cabal stack dune waf b2 xmake tup mvn ant sbt",
	  .role = ROLE_BUILD },
	{ "bazel bazel-real bazelisk buck buck2 gradle gradlew pants",
	  ROLE_BUILD, TOOL_LINKS_REMOTELY, .remote = REMOTE_SERVER },
	{ "mvnd sbtn bloop", ROLE_BUILD, .remote = REMOTE_SERVER },
	{ "cmake", ROLE_BUILD, TOOL_GENERATOR, .parse = parse_cmake },
	{ "meson meson.py gn configure config.status autoconf autoreconf "
	  "automake",
	  ROLE_BUILD, .flags = TOOL_GENERATOR },
	{ "config.guess", .role = ROLE_PROBE },

	/* Shells and interpreters */
	{ "sh dash bash ash ksh mksh zsh fish csh tcsh", ROLE_SHELL,
	  TOOL_INTERPRETER, .parse = parse_shell },
	{ "python pypy perl ruby node lua php tclsh", ROLE_OTHER,
	  .flags = TOOL_INTERPRETER },

	/* Utilities */
	{ "[ awk cat cmp diff echo grep ls printf sed test wc", ROLE_OTHER,
	  TOOL_UTILITY, .parse = parse_input_files },
	{ "tee touch", ROLE_OTHER, TOOL_UTILITY, .parse = parse_output_files },
	{ "chmod", ROLE_OTHER, TOOL_UTILITY, .parse = parse_chmod },
	{ "cp mv ln install", ROLE_OTHER, TOOL_UTILITY, .parse = parse_copy },
	{ "env mkdir nice rm sleep time timeout", ROLE_OTHER, TOOL_UTILITY,
	  .parse = parse_unrelated_files },
	{ "xargs", ROLE_OTHER, TOOL_UTILITY,
	  SCHEDULER("--max-procs", .jobs_letter = 'P') },
	{ "docker podman", ROLE_OTHER, TOOL_UTILITY | TOOL_LINKS_REMOTELY,
	  .remote = REMOTE_CONTAINERS },
	{ "nix nix-build", ROLE_OTHER, TOOL_UTILITY | TOOL_LINKS_REMOTELY,
	  .remote = REMOTE_SERVER },
};

static struct map row_by_name;

static void index_names(void)
{
	for (uint32_t row = 0; row < COUNT_OF(tools); row++) {
		for (const char *name = tools[row].names; *name;) {
			size_t length = strcspn(name, " ");

			map_put(&row_by_name, hash_bytes(0, name, length), row);
			name += length + (name[length] == ' ');
		}
	}
}

const struct known_tool *tool_find(const char *name, size_t length)
{
	static pthread_once_t indexed = PTHREAD_ONCE_INIT;

	pthread_once(&indexed, index_names);

	uint32_t row = map_get(&row_by_name, hash_bytes(0, name, length));
	return row == NONE ? NULL : &tools[row];
}

const struct known_tool *tool_in_row(size_t row)
{
	return row < COUNT_OF(tools) ? &tools[row] : NULL;
}

const struct known_tool *tool_of(const struct process *process)
{
	static const struct known_tool unknown = { 0 };

	return tool_find(process->tool, strlen(process->tool)) ?: &unknown;
}

const struct known_tool *tool_variant(const struct known_tool *tool,
                                      const char *const **args)
{
	bool jvm = tool->flags & TOOL_JVM;

	for (const char *const *word = *args; tool->variants && *word; word++) {
		for (const struct known_tool *variant = tool->variants;
		     variant->names; variant++) {
			if (jvm ? text_starts(*word, variant->names)
			        : text_equal(*word, variant->names)) {
				*args = word + 1;
				return variant;
			}
		}
		if (!jvm)
			break;
	}
	return tool;
}
