/*
 * The options of C drivers whose value is the next word, and is no file that we
 * follow. tests/bats/names.bats checks these against each tool's own help.
 */

#include "model/classify/syntax/syntax.h"

/* gcc's and clang's, with those of their cc1 that can name a source. */
static const char gcc_and_clang[] =
	"-A -B -D -F -G -Hd -Hf -I -J -U -b -e -u -z -MJ -MQ -MT "
	/* Search paths */
	"-c-isystem -cxx-isystem -iapinotes-modules -idirafter -iframework "
	"-iframeworkwithsysroot -imultiarch -imultilib -internal-isystem "
	"-internal-externc-isystem -iprefix -iquote -isysroot -isystem "
	"-isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore "
	"-iwithsysroot -objc-isystem -objcxx-isystem -stdlib++-isystem "
	"-vfsoverlay -ccc-install-dir -fintrinsic-modules-path "
	"-fmodules-user-build-path -gcc-toolchain -resource-dir "
	"-working-directory --include-directory --include-directory-after "
	"--include-prefix --include-with-prefix --include-with-prefix-after "
	"--include-with-prefix-before --prefix --sysroot "
	/* Side outputs */
	"-aux-info -auxbase -auxbase-strip -coverage-data-file "
	"-coverage-notes-file -dependency-dot -dsym-dir -dumpbase "
	"-dumpbase-ext -dumpdir -gen-cdb-fragment-path -gnatO "
	"-module-dependency-dir -opt-record-file -opt-record-format "
	"-opt-record-passes -serialize-diagnostics -split-dwarf-file "
	"-split-dwarf-output -arcmt-migrate-report-output -ccc-arcmt-migrate "
	"-ccc-objcmt-migrate --analyzer-output --dump --dumpbase "
	"--dumpbase-ext --dumpdir --output-pch --serialize-diagnostics "
	/* Targets and settings */
	"-arch -ccc-gcc-name -darwin-target-variant "
	"-darwin-target-variant-triple -fdebug-compilation-dir "
	"-fexperimental-openacc-macro-override -framework -hlsl-entry -load "
	"-main-file-name -meabi -mthread-model -rpath -specs -target -triple "
	"-Tbss -Tdata -Ttext -wrapper --assert --config --define-macro --entry "
	"--force-link "
	"--param --specs --std --undefine-macro";

static const char nvcc[] =
	"-O -Ofc -Werror -arbin -ccbin -code -cudadevrt -cudart -ddp "
	"-default-stream -diag-error -diag-suppress -diag-warn -dopt -dp "
	"-fdevice-time-trace -fmad -frandom-seed -ftemplate-backtrace-limit "
	"-ftemplate-depth -ftz -gencode -idp -jtd -keep-dir -ldir -m "
	"-maxrregcount -odir -opt-info -optf -prec-div -prec-sqrt -rdc "
	"-run-args -sanitize -split-compile -split-compile-extended -std -t "
	"-target-dir -time "
	"--Ofast-compile --Werror --archive-options --archiver-binary "
	"--brief-diagnostics --compiler-bindir --cudadevrt --cudart "
	"--default-stream --dependency-drive-prefix "
	"--dependency-target-name --device-entity-has-hidden-visibility "
	"--device-stack-protector --diag-error --diag-suppress --diag-warn "
	"--dopt --drive-prefix --fdevice-time-trace --fmad --frandom-seed "
	"--ftemplate-backtrace-limit --ftemplate-depth --ftz "
	"--generate-code --gpu-architecture --gpu-code --host-linker-script "
	"--include-path --input-drive-prefix --jump-table-density "
	"--keep-dir --libdevice-directory --machine --maxrregcount "
	"--nvlink-options --optimization-info --optimize --options-file "
	"--output-directory --prec-div --prec-sqrt "
	"--relocatable-device-code --run-args --sanitize --split-compile "
	"--split-compile-extended --static-global-template-stub "
	"--system-include --target-directory --threads --time";

/* These pass their value on to another tool, so it may start with a dash. */
static bool forwards(const char *option)
{
	if (option[1] == 'X')
		return !strchr(option, '=') || option[2] == 'o';
	return is_among(option, "-mllvm -mmlir --for-assembler --for-linker "
	                        "--compiler-options --linker-options "
	                        "--ptxas-options");
}

bool cc_option_takes_value(const struct arg_parser *parser)
{
	const char *option = parser->word, *next = *parser->rest;

	if (!next)
		return false;
	if (*next == '-' && option[2])
		return strchr("Xm-", option[1]) && forwards(option);
	if (forwards(option) || is_among(option, gcc_and_clang))
		return true;
	return text_equal(parser->process->tool, "nvcc") &&
	       is_among(option, nvcc);
}
