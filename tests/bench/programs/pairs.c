/*
 * pairs [-c] [-n ROUNDS] [-p PREPARE] NAME=COMMAND...
 *
 * Times commands side by side, in a new order each round, so that a machine's
 * noise falls on all alike. Prints for each: its name, median seconds, the
 * median of its ratios to the first command of the same round with a 95%
 * confidence interval, and its peak RSS in bytes. With -c, the times are the
 * CPU times of the command and the descendants that it waited for.
 *
 * A command is words between spaces, after any NAME=VALUE words, and runs with
 * no shell unless it holds a shell's special character. Its output is
 * discarded.
 */

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	MOST_COMMANDS = 16,
	MOST_ROUNDS = 2000,
	MOST_WORDS = 1024
};

struct command {
	const char *name;
	char *argv[MOST_WORDS];
	char *envp[2 * MOST_WORDS];
	double seconds[MOST_ROUNDS];
	long peak_kib;
};

static struct command commands[MOST_COMMANDS], prepare;
static bool wants_cpu_time;

static _Noreturn void die(const char *name, const char *problem)
{
	fprintf(stderr, "pairs: %s: %s\n", name, problem);
	exit(2);
}

static void parse(struct command *command, const char *name, char *text)
{
	int words = 0, variables = 0;

	command->name = name;
	for (; environ[variables] && variables < MOST_WORDS; variables++)
		command->envp[variables] = environ[variables];
	if (strpbrk(text, "|&;<>()$`\\\"'*?\n")) {
		command->argv[0] = "sh";
		command->argv[1] = "-c";
		command->argv[2] = text;
		return;
	}

	for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) {
		if (words == MOST_WORDS - 1 || variables == 2 * MOST_WORDS - 1)
			die(name, "too many words");
		if (words == 0 && strchr(word, '='))
			command->envp[variables++] = word;
		else
			command->argv[words++] = word;
	}
	if (words == 0)
		die(name, "no command");
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double run(struct command *command)
{
	posix_spawn_file_actions_t quiet;
	struct rusage usage;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&quiet);
	posix_spawn_file_actions_addopen(&quiet, 1, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(&quiet, 1, 2);

	double start = now();
	if (!command->argv[0] ||
	    posix_spawnp(&pid, command->argv[0], &quiet, NULL, command->argv,
	                 command->envp) != 0 ||
	    wait4(pid, &status, 0, &usage) != pid || status != 0)
		die(command->name, "the command failed");
	double seconds = now() - start;

	posix_spawn_file_actions_destroy(&quiet);
	if (usage.ru_maxrss > command->peak_kib)
		command->peak_kib = usage.ru_maxrss;
	return wants_cpu_time
	               ? seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)
	               : seconds;
}

static void run_round(int count, int round)
{
	int order[MOST_COMMANDS] = { 0 };

	for (int i = 0; i < count; i++) {
		int other = (int)(random() % (i + 1));
		order[i] = order[other];
		order[other] = i;
	}
	for (int i = 0; i < count; i++) {
		if (prepare.name)
			run(&prepare);
		commands[order[i]].seconds[round] = run(&commands[order[i]]);
	}
}

static int compare(const void *a, const void *b)
{
	double left = *(const double *)a, right = *(const double *)b;

	return (left > right) - (left < right);
}

/* Sorts the values. */
static double median(double *values, int count)
{
	qsort(values, (size_t)count, sizeof *values, compare);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The interval is the sign test's, which assumes no distribution. */
static void print(const struct command *command, int rounds)
{
	double seconds[MOST_ROUNDS], ratios[MOST_ROUNDS];
	int low = (int)fmax((rounds - 1.96 * sqrt(rounds)) / 2 - 0.5, 0);

	for (int round = 0; round < rounds; round++) {
		seconds[round] = command->seconds[round];
		ratios[round] = seconds[round] / commands[0].seconds[round];
	}
	double ratio = median(ratios, rounds);
	printf("%s\t%.6f\t%.4f\t%.4f\t%.4f\t%ld\n", command->name,
	       median(seconds, rounds), ratio, ratios[low],
	       ratios[rounds - 1 - low], command->peak_kib * 1024);
}

int main(int argc, char **argv)
{
	int rounds = 11, count = 0;

	for (int option; (option = getopt(argc, argv, "+cn:p:")) != -1;) {
		if (option == 'c')
			wants_cpu_time = true;
		else if (option == 'n')
			rounds = (int)strtol(optarg, NULL, 10);
		else if (option == 'p')
			parse(&prepare, "prepare", optarg);
		else
			return 2;
	}
	if (rounds < 1 || rounds > MOST_ROUNDS || optind == argc ||
	    argc - optind > MOST_COMMANDS)
		die("usage", "[-c] [-n ROUNDS] [-p PREPARE] NAME=COMMAND...");

	for (; optind < argc; optind++) {
		char *equals = strchr(argv[optind], '=');
		if (!equals)
			die(argv[optind], "not NAME=COMMAND");
		*equals = '\0';
		parse(&commands[count++], argv[optind], equals + 1);
	}

	for (int round = 0; round < rounds; round++)
		run_round(count, round);
	for (int i = 0; i < count; i++)
		print(&commands[i], rounds);
	return 0;
}
