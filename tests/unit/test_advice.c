/* Findings name a fix that suits the build, and a saving worked out by hand. */

#include "unit/unit.h"

#include "analysis/analysis.h"
#include "base/buffer.h"
#include "unit/timed_sketch.h"

/* Frees the run. `expected` has a line for each finding. */
static void assert_advice(struct run *run, const char *expected)
{
	struct analysis analysis = analyze(run, 1);
	struct buffer text = { 0 };

	FOR_EACH (finding, &analysis.findings.list)
		buffer_format(&text, "%s%s %s. %s", text.size ? "\n" : "",
		              finding->kind, finding->subject ?: "-",
		              finding->advice);
	assert_string_equal(buffer_text(&text), expected);
	buffer_release(&text);
	analysis_release(&analysis);
	run_free(run);
}

/* Gives each child of the build tool a target that needs nothing. */
static struct run *declared(struct run *run)
{
	FOR_EACH_CHILD (child, run, run_process(run, 0)) {
		VECTOR_PUSH(
			&run->jobs,
			(struct job){ .process = process_id(run, child),
		                      .target = (uint32_t)run->targets.count });
		VECTOR_PUSH(&run->targets,
		            (struct target){ .name = child->unit,
		                             .modified_ns = UNKNOWN });
	}
	return run;
}

/* Other work takes three quarters of every process's time. */
static struct run *starved(struct run *run)
{
	FOR_EACH (process, &run->processes) {
		process->cpu_wait_ns = process->cpu_ns / 4 * 3;
		process->cpu_ns /= 4;
	}
	return run;
}

static void assert_only_starved(struct run *run)
{
	struct analysis analysis = analyze(starved(run), 1);

	assert_int_equal(analysis.findings.list.count, 1);
	assert_string_equal(analysis.findings.list.items->kind, "cpu-starved");
	analysis_release(&analysis);
	run_free(run);
}

static struct run *gcc_lto(int cores, const char *make, const char *link)
{
	return BUILD(
		cores, make, link, "  0-100 ld -o app a.o",
		"   0-100 lto-wrapper", "    0-10 gcc -fwpa",
		"     0-10 lto1 -fwpa", "    10-50 gcc -fltrans 0.o",
		"     10-50 lto1 -fltrans 0.o", "    50-80 gcc -fltrans 1.o",
		"     50-80 lto1 -fltrans 1.o", "    80-100 gcc -fltrans 2.o",
		"     80-100 lto1 -fltrans 2.o");
}

static void gcc_partitions(void **state)
{
	const char *link = " 0-100 gcc -flto -o app a.o";

	(void)state;
	assert_advice(gcc_lto(2, "0-100 make CC=gcc~-flto", link),
	              "serial-lto app. To save about 4.00 s: Change -flto to "
	              "-flto=auto in CC.");
	assert_advice(gcc_lto(8, "0-100 make", link),
	              "serial-lto app. To save about 5.00 s: Add -flto=auto to "
	              "LDFLAGS.");
	assert_advice(gcc_lto(8, "0-100 ninja",
	                      " 0-100 gcc -flto -o app CMakeFiles/a.o"),
	              "serial-lto app. To save about 5.00 s: Add -flto=auto to "
	              "CMAKE_EXE_LINKER_FLAGS.");
	assert_advice(
		gcc_lto(8, "0-100 ninja", " 0-100 gcc -flto=auto -o app a.o"),
		"serial-lto app. To save about 5.00 s: Put `make` on the "
		"PATH. gcc needs it to run -flto=auto in parallel.");
	assert_advice(gcc_lto(1, "0-100 make", link),
	              "link-alone app. To save up to 10.0 s: Leave out -flto "
	              "while you develop, and keep it for releases.");
	assert_only_starved(gcc_lto(2, "0-100 make", link));
}

static void full_lto_and_one_codegen_unit(void **state)
{
	(void)state;
	assert_advice(BUILD(4, "0-100 make CFLAGS=-flto",
	                    " 0-100 ld.lld -plugin-opt=mcpu=x86-64 -o app a.o"),
	              "serial-lto app. To save up to 7.50 s: Change -flto to "
	              "-flto=thin in CFLAGS.");
	assert_advice(BUILD(4, "0-100 ld.lld -plugin-opt=thinlto -o app a.o"),
	              "");
	assert_advice(
		BUILD(4, "0-100 cargo build",
	              " 0-100 rustc --crate-name app a.rs -C codegen-units=1"),
		"serial-lto app. To save up to 7.50 s: Set `codegen-units "
		"= 16` in Cargo.toml's profile. The program may get a "
		"little slower.");
	assert_advice(
		BUILD(4, "0-100 cargo build",
	              " 0-100 rustc --crate-name app a.rs -C codegen-units=16"),
		"");
}

static struct run *link_of(const char *line, int64_t debug_bytes)
{
	struct run *run = BUILD(2, "0-100 make -j2", " 0-40 cc1 a.c -o a.o",
	                        " 0-40 cc1 b.c -o b.o", line);

	run_process_extra(run, 3)->output_bytes = 1000;
	run_process_extra(run, 3)->debug_bytes = debug_bytes;
	return run;
}

#define SLOW_LINKER                                                            \
	"slow-linker app. To save up to 6.00 s: Add -fuse-ld=mold (or lld) "   \
	"to LDFLAGS. `phasetrace relink` times each installed linker."
#define DEBUG_INFO                                                             \
	"debug-info app. To save up to 4.50 s: Add -gsplit-dwarf to CFLAGS "   \
	"or CXXFLAGS, or -g1 if line numbers are enough."

static void a_slow_linker_and_debug_info(void **state)
{
	const char *bfd = " 40-100 ld.bfd -o app a.o b.o";

	(void)state;
	assert_advice(link_of(bfd, 400), SLOW_LINKER);
	assert_advice(link_of(bfd, UNKNOWN), SLOW_LINKER);
	assert_advice(link_of(bfd, 750), SLOW_LINKER "\n" DEBUG_INFO);
	assert_advice(link_of(" 40-100 ld.lld -o app a.o b.o", 750),
	              DEBUG_INFO);
	assert_only_starved(link_of(bfd, 750));
	/* The build waits for the compile, however fast the link is. */
	assert_advice(declared(BUILD(2, "0-60 make -j2", " 0-60 cc1 a.c",
	                             " 0-60 ld.bfd -o app b.o")),
	              "");
}

static struct run *long_step_last(const char *tool)
{
	return declared(BUILD(2, tool, " 0-20 cc1 a.c", " 0-20 cc1 b.c",
	                      " 20-40 cc1 c.c", " 20-40 cc1 d.c",
	                      " 40-120 cc1 big.c"));
}

static void a_late_start(void **state)
{
	(void)state;
	assert_advice(
		long_step_last("0-120 make -j2"),
		"late-start big.c. To save about 4.00 s: List big.c first "
		"among the prerequisites, since make starts them in order.");
	assert_advice(long_step_last("0-120 ninja -j2"),
	              "late-start big.c. To save about 4.00 s: Put the build "
	              "statement of big.c before the others.");
	assert_only_starved(long_step_last("0-120 make -j2"));
}

static struct run *two_compiles(const char *first, const char *second)
{
	return BUILD(1, "0-60 make", first, "  0-30 cc1 a.c", second,
	             "  30-60 cc1 a.c");
}

static void a_source_compiled_twice(void **state)
{
	const char *first = " 0-30 gcc -O2 -MF x.d -c a.c -o x.o";

	(void)state;
	assert_advice(
		two_compiles(first, " 30-60 gcc -O2 -MF y.d -c a.c -o y.o"),
		"compiled-twice a.c. To save about 3.00 s: Keep one object "
		"for each source, and list it among the prerequisites of "
		"every program that needs it.");
	assert_advice(two_compiles(first, " 30-60 gcc -O2 -fPIC -c a.c -o y.o"),
	              "");
	assert_advice(two_compiles(first, " 30-60 gcc -O2 -c a.c -o x.o"), "");
	assert_advice(
		two_compiles(first, " 30-60 /other: gcc -O2 -c a.c -o x.o"),
		"");
}

static void more_jobs_are_a_bound_unless_the_graph_is_declared(void **state)
{
	static const char *const lines[] = { "0-90 make", " 0-30 cc1 a.c",
		                             " 30-60 cc1 b.c", " 60-90 cc1 c.c",
		                             NULL };

	(void)state;
	assert_advice(declared(build_of(2, lines)),
	              "few-jobs -. To save about 3.00 s: Give make a higher "
	              "-j: -j2.");
	assert_advice(build_of(8, lines), "few-jobs -. To save up to 6.00 s: "
	                                  "Give make a higher -j: -j8.");
}

static void repeats_under_a_parallel_make_are_a_bound(void **state)
{
	(void)state;
	assert_advice(
		BUILD(1, "0-50 make -j2", " 0-10 git describe",
	              " 10-20 git describe", " 20-30 git describe",
	              " 30-40 git describe", " 40-50 git describe"),
		"repeated-command git. To save up to 4.00 s: Run it once. If "
		"it is in `X = $(shell ...)`, change the `=` to `:=`.");
}

static void assert_fix(struct run *run, const char *start)
{
	struct analysis analysis = analyze(run, 1);

	assert_true(analysis.findings.list.count > 0);
	assert_memory_equal(analysis.findings.list.items->fix, start,
	                    strlen(start));
	analysis_release(&analysis);
	run_free(run);
}

/* Like declared(), but each target needs the one before it. */
static struct run *chained(struct run *run)
{
	declared(run);
	for (uint32_t id = 1; id < run->targets.count; id++) {
		VECTOR_PUSH(&run->prerequisites,
		            (struct prerequisite){ .target = id - 1 });
		run->targets.items[id].first_prerequisite = id - 1;
		run->targets.items[id].prerequisite_count = 1;
	}
	return run;
}

static void a_fix_is_one_that_the_tool_allows(void **state)
{
	(void)state;
	assert_fix(BUILD(1, "0-50 configure", " 0-50 cc conftest.c"),
	           "Run `configure -C`");
	assert_fix(BUILD(1, "0-50 configure", " 0-50 cc ztest1.c"),
	           "Keep the configured");
	assert_fix(BUILD(2, "0-100 go build", " 0-90 compile -p big a.go",
	                 " 90-95 compile -p b b.go",
	                 " 95-100 compile -p c c.go"),
	           "Split the package");
	assert_fix(chained(BUILD(2, "0-90 cargo build -j2",
	                         " 0-30 rustc --crate-name a a.rs",
	                         " 30-60 rustc --crate-name b b.rs",
	                         " 60-90 rustc --crate-name c c.rs")),
	           "Depend on fewer");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fix_is_one_that_the_tool_allows),
		cmocka_unit_test(gcc_partitions),
		cmocka_unit_test(full_lto_and_one_codegen_unit),
		cmocka_unit_test(a_slow_linker_and_debug_info),
		cmocka_unit_test(a_late_start),
		cmocka_unit_test(repeats_under_a_parallel_make_are_a_bound),
		cmocka_unit_test(a_source_compiled_twice),
		cmocka_unit_test(
			more_jobs_are_a_bound_unless_the_graph_is_declared),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
