/* Whatever a build held, its first screen fits and keeps what matters most. */

#include "unit/unit.h"

#include "base/escape.h"
#include "base/memory.h"
#include "model/nesting.h"
#include "output/report/report.h"
#include "unit/sketch.h"

#include <string.h>

static const char *random_name(struct run *run, uint64_t *seed)
{
	static const char *const parts[] = {
		"a",      "\033[2J", "\n",
		"日本語", "\xff",    "/",
		"~",      "%s",      "long_part_of_a_name"
	};
	struct buffer name = { 0 };

	buffer_add_char(&name, 'n');
	for (uint64_t left = random_below(seed, 20); left > 0; left--)
		buffer_add_text(&name,
		                parts[random_below(seed, COUNT_OF(parts))]);

	const char *interned = pool_intern(&run->strings, name.data);
	buffer_release(&name);
	return interned;
}

static void add_step(struct run *run, uint64_t *seed, const char *command)
{
	struct process *process =
		sketch_add(run, pool_format(&run->strings, " %s %s.c -o %s",
	                                    command, random_name(run, seed),
	                                    random_name(run, seed)));

	process->start_ns = (int64_t)run->processes.count * SECOND;
	process->end_ns =
		process->start_ns + (int64_t)random_below(seed, 9 * SECOND);
	process->cpu_ns = (int64_t)random_below(seed, SECOND);
	process->max_rss_bytes = process->anonymous_bytes =
		(int64_t)random_below(seed, 1ULL << 36);
	process->parent_rss_bytes = (int64_t)random_below(seed, 1ULL << 36);
	process->rss_is_bound = random_below(seed, 2);
	process->exit_code = (int16_t)(random_below(seed, 9) == 0);
	process->signal = random_below(seed, 20) ? 0 : 9;
	process->opaque = random_below(seed, 9) == 0;
	process->opaque_cause = (uint8_t)random_below(seed, OPAQUE_CAUSE_COUNT);
	process->unfinished = random_below(seed, 20) == 0;
}

static void add_insides(struct run *run, uint64_t *seed)
{
	for (uint64_t left = random_below(seed, 30); left > 0; left--) {
		struct phase phase = blank_phase;

		phase.name = random_name(run, seed);
		phase.process = 1;
		phase.wall_ns = (int64_t)random_below(seed, SECOND);
		VECTOR_PUSH(&run->phases, phase);
	}
	for (uint64_t left = random_below(seed, 9); left > 0; left--) {
		struct marker marker = { random_name(run, seed),
			                 (enum marker_status)random_below(seed,
			                                                  4),
			                 1, random_name(run, seed) };
		VECTOR_PUSH(&run->markers, marker);
	}
	for (uint64_t left = random_below(seed, 4); left > 0; left--)
		run_note(run, "%s", random_name(run, seed));
}

static struct run *random_run(uint64_t seed)
{
	static const char *const commands[] = {
		"cc1",  "cc1 -E",     "as",   "ld",    "lld",           "mold",
		"ar r", "sccache cc", "lto1", "sh -c", "gcc --version", "make"
	};
	struct run *run = sketch_start();

	sketch_add(run, pool_format(&run->strings, "0-99000000000 %s",
	                            random_name(run, &seed)));
	run->command = run->processes.items[0].argv;
	run->cpu_ns = (int64_t)random_below(&seed, 99 * SECOND);
	run->cores = 64;
	run->signal = (int)random_below(&seed, 40);
	run->damaged_bytes = (int64_t)random_below(&seed, 2);
	add_step(run, &seed, "ld");
	for (uint64_t left = random_below(&seed, 60); left > 0; left--) {
		uint64_t pick = random_below(&seed, COUNT_OF(commands) + 1);

		add_step(run, &seed,
		         pick < COUNT_OF(commands) ? commands[pick]
		                                   : random_name(run, &seed));
	}
	add_insides(run, &seed);
	phases_nest(sketch_finish(run, NULL));
	return run;
}

/* Free the result. */
static char *first_screen_of(const struct run *run, struct screen screen)
{
	struct analysis analysis = analyze(run, 1);
	char *text;
	size_t size;

	screen.out = open_memstream(&text, &size);
	assert_non_null(screen.out);
	report_first_screen(&screen, &analysis, 0);
	assert_int_equal(fclose(screen.out), 0);
	analysis_release(&analysis);
	return text;
}

static void check_fit(const char *text)
{
	char *copy = duplicate(text), *rest = copy;
	struct buffer escaped = { 0 };
	int lines = 0;

	for (char *line; (line = strsep(&rest, "\n")) && rest; lines++) {
		buffer_truncate(&escaped, 0);
		add_escaped(&escaped, line);
		assert_string_equal(buffer_text(&escaped), line);
		if (escaped_width(line) > 80)
			fail_msg("too wide: %s", line);
	}
	assert_in_range(lines, 10, 30);
	buffer_release(&escaped);
	free(copy);
}

static void it_fits_and_answers(void **state)
{
	static const char *const needed[] = { "wall ",          "cpu ",
		                              "\nLinker wait ", "\nROLE ",
		                              "\nSLOWEST ",     "PARENT HELD\n",
		                              "\nCoverage: " };

	(void)state;
	for (uint64_t round = 0; round < 200; round++) {
		struct run *run = random_run(round << 16);
		char *text = first_screen_of(
			run, (struct screen){ .columns = 200,
		                              .terminal = round % 2,
		                              .unicode = round % 4 == 1 });

		check_fit(text);
		for (size_t i = 0; i < COUNT_OF(needed); i++) {
			if (!strstr(text, needed[i]))
				fail_msg("%s is not in:\n%s", needed[i], text);
		}
		free(text);
		run_free(run);
	}
}

static void a_short_link_still_gets_a_row_and_repeats_none(void **state)
{
	struct run *run = sketch_start();

	(void)state;
	sketch_add(run, "0-1000 make");
	sketch_add(run, " 0-999 as same.s");
	sketch_add(run, " 0-998 as same.s");
	for (int i = 0; i < 99; i++)
		sketch_add(run,
		           pool_format(&run->strings, " 0-900 cc1 %d.c", i));
	sketch_add(run, " 999-1000 ld a.o -o brief");

	char *text = first_screen_of(sketch_finish(run, NULL),
	                             (struct screen){ .columns = 80 });
	const char *row = strstr(text, "\nsame.s ");

	assert_non_null(strstr(text, "\nbrief "));
	assert_true(row && !strstr(row + 1, "\nsame.s "));
	free(text);
	run_free(run);
}

static void only_an_estimated_time_has_a_tilde(void **state)
{
	struct run *run = sketch_start();

	(void)state;
	sketch_add(run, "0-2000000000 make");
	sketch_add(run, " 0-1200000000 cc1 sampled.c")->approximate = true;
	sketch_add(run, " 0-1500000000 cc1 exact.c");

	char *text = first_screen_of(sketch_finish(run, NULL),
	                             (struct screen){ .columns = 80 });
	assert_non_null(strstr(text, " ~1.20 s"));
	assert_non_null(strstr(text, " 1.50 s"));
	assert_null(strstr(text, "~1.50 s"));
	free(text);
	run_free(run);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_fits_and_answers),
		cmocka_unit_test(only_an_estimated_time_has_a_tilde),
		cmocka_unit_test(
			a_short_link_still_gets_a_row_and_repeats_none),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
