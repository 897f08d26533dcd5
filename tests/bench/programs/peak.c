/*
 * peak FILE COMMAND...
 *
 * Writes to FILE the largest sum of anonymous memory that the command and its
 * descendants held, as the kernel apportions it (Pss_Anon), looking every 5 ms.
 * It shares no code with phasetrace's sampler, which it is there to check.
 */

#include <glob.h>
#include <linux/kcmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static long own_bytes(long pid)
{
	static const char key[] = "Pss_Anon:";
	char text[256];
	long bytes = 0;

	snprintf(text, sizeof text, "/proc/%ld/smaps_rollup", pid);
	FILE *file = fopen(text, "r");
	if (!file)
		return 0;
	while (fgets(text, sizeof text, file)) {
		if (strncmp(text, key, strlen(key)) == 0)
			bytes = 1024 * strtol(text + strlen(key), NULL, 10);
	}
	fclose(file);
	return bytes;
}

/* NOLINTNEXTLINE(misc-no-recursion): a build is only a few levels deep. */
static long tree_bytes(long pid, long parent)
{
	/* Until its exec, the child of a vfork shows its parent's memory. */
	long bytes = syscall(SYS_kcmp, pid, parent, KCMP_VM, 0L, 0L) == 0
	                     ? 0
	                     : own_bytes(pid);
	char text[4096];
	glob_t lists;

	snprintf(text, sizeof text, "/proc/%ld/task/*/children", pid);
	if (glob(text, 0, NULL, &lists) != 0)
		return bytes;
	for (size_t i = 0; i < lists.gl_pathc; i++) {
		FILE *file = fopen(lists.gl_pathv[i], "r");

		if (!file)
			continue;

		char *next = fgets(text, sizeof text, file);
		for (long child; next && (child = strtol(next, &next, 10)) > 0;)
			bytes += tree_bytes(child, pid);
		fclose(file);
	}
	globfree(&lists);
	return bytes;
}

int main(int argc, char **argv)
{
	pid_t child = argc > 2 ? fork() : -1;
	long peak = 0;
	int status = 1;

	if (child < 0)
		return 2;
	if (child == 0) {
		execvp(argv[2], argv + 2);
		_exit(127);
	}
	while (waitpid(child, &status, WNOHANG) == 0) {
		long bytes = tree_bytes(child, getpid());

		peak = bytes > peak ? bytes : peak;
		usleep(5000);
	}

	FILE *out = fopen(argv[1], "w");
	if (!out)
		return 2;
	fprintf(out, "%ld\n", peak);
	return fclose(out) != 0 || status != 0;
}
