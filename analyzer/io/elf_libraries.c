#include "io/elf_libraries.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become_loader(const char *loader, const char *path,
                                    int output)
{
	unsetenv("LD_PRELOAD");
	if (dup2(output, STDOUT_FILENO) >= 0)
		execl(loader, loader, "--list", path, NULL);
	_exit(EXIT_FAILURE);
}

/* A library's line is `NAME => PATH (ADDRESS)`. */
static void read_list(FILE *list, library_visitor *visit, void *context)
{
	static const char arrow[] = " => ";
	char *line = NULL;
	size_t capacity = 0;

	while (getline(&line, &capacity, list) > 0) {
		char *path = strstr(line, arrow), *address = strrchr(line, '(');

		if (!path || !address || address < path + sizeof arrow)
			continue;
		address[-1] = '\0';
		if (!strstr(path, "/ld-linux"))
			visit(path + strlen(arrow), context);
	}
	free(line);
}

void elf_libraries_each(const char *path, library_visitor *visit, void *context)
{
	Dl_info loader;
	int ends[2];

	if (!dladdr((void *)getauxval(AT_BASE), &loader) ||
	    pipe2(ends, O_CLOEXEC) < 0)
		return;

	pid_t child = fork();
	if (child == 0)
		become_loader(loader.dli_fname, path, ends[1]);
	close(ends[1]);

	FILE *list = fdopen(ends[0], "r");
	if (list) {
		read_list(list, visit, context);
		fclose(list);
	} else {
		close(ends[0]);
	}
	if (child > 0)
		waitpid(child, NULL, 0);
}
