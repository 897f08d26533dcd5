#include "model/classify/tools.h"

#include "base/text.h"
#include "model/classify/syntax/syntax.h"

static const struct known_tool tools[] = {
	/* C, C++ and Fortran */
	{ "gcc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "g++", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "cc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "c++", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "c89", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "c99", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "c89-gcc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "c99-gcc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "musl-gcc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "xgcc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "xg++", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "gfortran", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "gccgo", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "gdc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "cpp", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "icc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "icpc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "icx", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "icpx", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "ifort", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "ifx", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "nvcc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "tcc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "emcc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "em++", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "mpicc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "mpicxx", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "mpif90", read_cc, ROLE_DRIVER, TOOL_MAY_WORK },
	{ "clang", read_cc, ROLE_DRIVER, TOOL_MAY_WORK | TOOL_VARIES },
	{ "clang++", read_cc, ROLE_DRIVER, TOOL_MAY_WORK | TOOL_VARIES },
	{ "clang-cpp", read_cc, ROLE_DRIVER, TOOL_MAY_WORK | TOOL_VARIES },
	{ "flang", read_cc, ROLE_DRIVER, TOOL_MAY_WORK | TOOL_VARIES },
	{ "flang-new", read_cc, ROLE_DRIVER, TOOL_MAY_WORK | TOOL_VARIES },
	{ "cc1", read_cc1, ROLE_COMPILE, 0 },
	{ "cc1plus", read_cc1, ROLE_COMPILE, 0 },
	{ "cc1obj", read_cc1, ROLE_COMPILE, 0 },
	{ "cc1objplus", read_cc1, ROLE_COMPILE, 0 },
	{ "f951", read_cc1, ROLE_COMPILE, 0 },
	{ "go1", read_cc1, ROLE_COMPILE, 0 },
	{ "d21", read_cc1, ROLE_COMPILE, 0 },
	{ "gnat1", read_cc1, ROLE_COMPILE, 0 },
	{ "cicc", read_cc1, ROLE_COMPILE, 0 },
	{ "llc", read_translator, ROLE_COMPILE, 0 },
	{ "opt", read_translator, ROLE_COMPILE, 0 },
	{ "m4", read_translator, ROLE_PREPROCESS, 0 },
	{ "unlit", read_translator, ROLE_PREPROCESS, 0 },
	{ "cpphs", read_translator, ROLE_PREPROCESS, 0 },

	/* Assemblers, linkers and archivers */
	{ "as", read_as, ROLE_ASSEMBLE, 0 },
	{ "gas", read_as, ROLE_ASSEMBLE, 0 },
	{ "nasm", read_as, ROLE_ASSEMBLE, 0 },
	{ "yasm", read_as, ROLE_ASSEMBLE, 0 },
	{ "llvm-mc", read_as, ROLE_ASSEMBLE, 0 },
	{ "ptxas", read_as, ROLE_ASSEMBLE, 0 },
	{ "collect2", read_ld, ROLE_DRIVER, 0 },
	{ "ld", read_ld, ROLE_LINK, 0 },
	{ "ld.bfd", read_ld, ROLE_LINK, 0 },
	{ "ld.gold", read_ld, ROLE_LINK, 0 },
	{ "gold", read_ld, ROLE_LINK, 0 },
	{ "lld", read_ld, ROLE_LINK, 0 },
	{ "ld.lld", read_ld, ROLE_LINK, 0 },
	{ "ld64.lld", read_ld, ROLE_LINK, 0 },
	{ "lld-link", read_ld, ROLE_LINK, 0 },
	{ "wasm-ld", read_ld, ROLE_LINK, 0 },
	{ "rust-lld", read_ld, ROLE_LINK, 0 },
	{ "ld.mold", read_ld, ROLE_LINK, 0 },
	{ "wild", read_ld, ROLE_LINK, 0 },
	{ "mold", read_ld, ROLE_LINK, TOOL_VARIES },
	{ "lto-wrapper", NULL, ROLE_LTO, 0 },
	{ "lto1", NULL, ROLE_LTO, 0 },
	{ "llvm-lto", NULL, ROLE_LTO, 0 },
	{ "llvm-lto2", NULL, ROLE_LTO, 0 },
	{ "ar", read_ar, ROLE_ARCHIVE, 0 },
	{ "llvm-ar", read_ar, ROLE_ARCHIVE, 0 },
	{ "ranlib", read_ranlib, ROLE_ARCHIVE, 0 },
	{ "llvm-ranlib", read_ranlib, ROLE_ARCHIVE, 0 },
	{ "gcc-ar", read_ar, ROLE_DRIVER, 0 },
	{ "gcc-ranlib", read_ranlib, ROLE_DRIVER, 0 },

	/* Other languages */
	{ "rustc", read_rustc, ROLE_COMPILE, 0 },
	{ "clippy-driver", read_rustc, ROLE_COMPILE, 0 },
	{ "rustdoc", read_rustc, ROLE_COMPILE, 0 },
	{ "rustup", NULL, ROLE_DRIVER, TOOL_WRAPS },
	{ "build-script-build", read_build_script, ROLE_OTHER, 0 },
	{ "build-script-main", read_build_script, ROLE_OTHER, 0 },
	{ "ghc", read_ghc, ROLE_COMPILE, 0 },
	{ "zig", read_zig, ROLE_COMPILE, TOOL_VARIES },
	{ "go", read_go, ROLE_BUILD, 0 },
	{ "compile", read_go_tool, ROLE_COMPILE, 0 },
	{ "asm", read_go_tool, ROLE_ASSEMBLE, 0 },
	{ "cgo", read_go_tool, ROLE_PREPROCESS, 0 },
	{ "link", read_go_tool, ROLE_LINK, 0 },
	{ "javac", read_javac, ROLE_COMPILE, 0 },
	{ "scalac", read_javac, ROLE_COMPILE, 0 },
	{ "kotlinc", read_javac, ROLE_COMPILE, 0 },
	{ "java", NULL, ROLE_OTHER, TOOL_VARIES },
	{ "ocamlc", read_translator, ROLE_COMPILE, 0 },
	{ "ocamlc.opt", read_translator, ROLE_COMPILE, 0 },
	{ "ocamlopt", read_translator, ROLE_COMPILE, 0 },
	{ "ocamlopt.opt", read_translator, ROLE_COMPILE, 0 },
	{ "swift-frontend", read_translator, ROLE_COMPILE, 0 },
	{ "dmd", read_translator, ROLE_COMPILE, 0 },
	{ "ldc2", read_translator, ROLE_COMPILE, 0 },
	{ "valac", read_translator, ROLE_COMPILE, 0 },

	/* Caches */
	{ "ccache", NULL, ROLE_CACHE, TOOL_WRAPS },
	{ "sccache", NULL, ROLE_CACHE, TOOL_WRAPS },
	{ "buildcache", NULL, ROLE_CACHE, TOOL_WRAPS },
	{ "distcc", NULL, ROLE_CACHE, TOOL_WRAPS },
	{ "icecc", NULL, ROLE_CACHE, TOOL_WRAPS },

	/* Build tools */
	{ "make", NULL, ROLE_BUILD, 0 },
	{ "gmake", NULL, ROLE_BUILD, 0 },
	{ "bmake", NULL, ROLE_BUILD, 0 },
	{ "remake", NULL, ROLE_BUILD, 0 },
	{ "ninja", NULL, ROLE_BUILD, 0 },
	{ "ninja-build", NULL, ROLE_BUILD, 0 },
	{ "samu", NULL, ROLE_BUILD, 0 },
	{ "cmake", NULL, ROLE_BUILD, 0 },
	{ "meson", NULL, ROLE_BUILD, 0 },
	{ "meson.py", NULL, ROLE_BUILD, 0 },
	{ "muon", NULL, ROLE_BUILD, 0 },
	{ "configure", NULL, ROLE_BUILD, 0 },
	{ "config.status", NULL, ROLE_BUILD, 0 },
	{ "autoconf", NULL, ROLE_BUILD, 0 },
	{ "autoreconf", NULL, ROLE_BUILD, 0 },
	{ "automake", NULL, ROLE_BUILD, 0 },
	{ "cargo", NULL, ROLE_BUILD, 0 },
	{ "cabal", NULL, ROLE_BUILD, 0 },
	{ "stack", NULL, ROLE_BUILD, 0 },
	{ "dune", NULL, ROLE_BUILD, 0 },
	{ "scons", NULL, ROLE_BUILD, 0 },
	{ "waf", NULL, ROLE_BUILD, 0 },
	{ "b2", NULL, ROLE_BUILD, 0 },
	{ "xmake", NULL, ROLE_BUILD, 0 },
	{ "gn", NULL, ROLE_BUILD, 0 },
	{ "tup", NULL, ROLE_BUILD, 0 },
	{ "bazel", NULL, ROLE_BUILD, 0 },
	{ "bazelisk", NULL, ROLE_BUILD, 0 },
	{ "buck2", NULL, ROLE_BUILD, 0 },
	{ "gradle", NULL, ROLE_BUILD, 0 },
	{ "gradlew", NULL, ROLE_BUILD, 0 },
	{ "mvn", NULL, ROLE_BUILD, 0 },
	{ "mvnd", NULL, ROLE_BUILD, 0 },
	{ "ant", NULL, ROLE_BUILD, 0 },
	{ "sbt", NULL, ROLE_BUILD, 0 },
	{ "config.guess", NULL, ROLE_PROBE, 0 },

	/* Shells and interpreters */
	{ "sh", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "dash", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "bash", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "ash", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "ksh", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "mksh", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "zsh", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "fish", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "csh", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "tcsh", read_shell, ROLE_SHELL, TOOL_INTERPRETS },
	{ "python", NULL, ROLE_OTHER, TOOL_INTERPRETS },
	{ "pypy", NULL, ROLE_OTHER, TOOL_INTERPRETS },
	{ "perl", NULL, ROLE_OTHER, TOOL_INTERPRETS },
	{ "ruby", NULL, ROLE_OTHER, TOOL_INTERPRETS },
	{ "node", NULL, ROLE_OTHER, TOOL_INTERPRETS },
	{ "lua", NULL, ROLE_OTHER, TOOL_INTERPRETS },
	{ "tclsh", NULL, ROLE_OTHER, TOOL_INTERPRETS },

	/* Known only so that a short prefix, as in avr-objcopy, comes off */
	{ "nm", NULL, ROLE_OTHER, 0 },
	{ "objcopy", NULL, ROLE_OTHER, 0 },
	{ "objdump", NULL, ROLE_OTHER, 0 },
	{ "size", NULL, ROLE_OTHER, 0 },
	{ "strip", NULL, ROLE_OTHER, 0 },

	/* Commands that make one file from others */
	{ "cp", read_copy, ROLE_OTHER, 0 },
	{ "mv", read_copy, ROLE_OTHER, 0 },
	{ "ln", read_copy, ROLE_OTHER, 0 },
	{ "install", read_copy, ROLE_OTHER, 0 },
};

/* A variant's name is the argument that selects it. */
struct variant {
	const char *of;
	struct known_tool tool;
};

static const struct variant subcommands[] = {
	{ "clang", { "-cc1", read_cc1, ROLE_COMPILE, 0 } },
	{ "clang", { "-cc1as", read_cc1, ROLE_ASSEMBLE, 0 } },
	{ "flang", { "-fc1", read_cc1, ROLE_COMPILE, 0 } },
	{ "mold", { "-run", NULL, ROLE_OTHER, 0 } },
	{ "mold", { "--run", NULL, ROLE_OTHER, 0 } },
	{ "zig", { "build", NULL, ROLE_BUILD, 0 } },
	{ "zig", { "cc", read_cc, ROLE_DRIVER, TOOL_MAY_WORK } },
	{ "zig", { "c++", read_cc, ROLE_DRIVER, TOOL_MAY_WORK } },
	{ "zig", { "clang", read_cc, ROLE_DRIVER, TOOL_MAY_WORK } },
	{ "zig", { "-cc1", read_cc1, ROLE_COMPILE, 0 } },
	{ "zig", { "-cc1as", read_cc1, ROLE_ASSEMBLE, 0 } },
	{ "zig", { "ld.lld", read_ld, ROLE_LINK, 0 } },
	{ "zig", { "lld-link", read_ld, ROLE_LINK, 0 } },
	{ "zig", { "wasm-ld", read_ld, ROLE_LINK, 0 } },
	{ "zig", { "ar", read_ar, ROLE_ARCHIVE, 0 } },
	{ "zig", { "ranlib", read_ranlib, ROLE_ARCHIVE, 0 } },
	{ "zig", { "fmt", NULL, ROLE_OTHER, 0 } },
	{ "zig", { "fetch", NULL, ROLE_OTHER, 0 } },
	{ "zig", { "init", NULL, ROLE_OTHER, 0 } },
};

/* What java runs, by the start of its main class. */
static const struct known_tool main_classes[] = {
	{ "com.sun.tools.javac.Main", read_javac, ROLE_COMPILE, 0 },
	{ "dotty.tools.MainGenericCompiler", read_javac, ROLE_COMPILE, 0 },
	{ "dotty.tools.dotc.Main", read_javac, ROLE_COMPILE, 0 },
	{ "scala.tools.nsc.Main", read_javac, ROLE_COMPILE, 0 },
	{ "org.jetbrains.kotlin.cli.", read_javac, ROLE_COMPILE, 0 },
	{ "org.gradle.", NULL, ROLE_BUILD, 0 },
	{ "org.codehaus.plexus.classworlds.", NULL, ROLE_BUILD, 0 },
	{ "org.apache.tools.ant.", NULL, ROLE_BUILD, 0 },
};

const struct known_tool *tool_find(const char *name, size_t length)
{
	for (size_t i = 0; length > 0 && i < COUNT_OF(tools); i++) {
		const char *candidate = tools[i].name;

		if (*candidate == *name &&
		    strncmp(candidate, name, length) == 0 && !candidate[length])
			return &tools[i];
	}
	return NULL;
}

static const struct known_tool *java_variant(const char *const **args)
{
	for (const char *const *word = *args; *word; word++) {
		for (size_t i = 0; i < COUNT_OF(main_classes); i++) {
			if (text_starts(*word, main_classes[i].name)) {
				*args = word + 1;
				return &main_classes[i];
			}
		}
	}
	return NULL;
}

const struct known_tool *tool_variant(const struct known_tool *tool,
                                      const char *const **args)
{
	if (!(tool->traits & TOOL_VARIES) || !**args)
		return tool;
	if (text_equal(tool->name, "java"))
		return java_variant(args) ?: tool;

	for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
		if (text_starts(tool->name, subcommands[i].of) &&
		    text_equal(**args, subcommands[i].tool.name)) {
			++*args;
			return &subcommands[i].tool;
		}
	}
	return tool;
}
