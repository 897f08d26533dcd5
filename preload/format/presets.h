#ifndef PT_FORMAT_PRESETS_H
#define PT_FORMAT_PRESETS_H

/*
 * The presets of --phases. X(name, programs) is preset_name, in
 * markers/presets. `programs` holds globs, between spaces, for the name
 * of a program's resolved file; they may use `*` and `[0-9]`. The first row
 * that matches is used. The library does the matching, so that no other program
 * pays for loading the module.
 */

/* clang-format off */
#define PT_PRESETS(X) \
	X(gcc, "cc1 cc1plus cc1obj cc1objplus f951 gnat1 go1 d21 " \
	       "cc1gm2 crab1 cobol1 lto1") \
	X(bfd, "ld.bfd *-ld.bfd ld *-ld") \
	X(gold, "ld.gold *-ld.gold") \
	X(clang, "clang clang++ clang-[0-9]* clang++-[0-9]* " \
	         "*-clang *-clang++ *-clang-[0-9]*") \
	X(lld, "lld lld-[0-9]* ld.lld *-ld.lld rust-lld") \
	X(rustc, "rustc clippy-driver") \
	X(zig, "zig *-zig zig-[0-9]*") \
	X(ghc, "ghc ghc-[0-9]* ghc-stage[0-9] *-ghc *-ghc-[0-9]*") \
	X(scalac, "java")
/* clang-format on */

#endif
