#include "cli/compare/captured.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	EXCERPT_SIZE = 2048
};

int captured_open(struct captured *captured, struct error *err)
{
	captured->file = memfd_create("output", MFD_CLOEXEC);
	captured->no_input = open("/dev/null", O_RDONLY | O_CLOEXEC);

	bool opened = captured->no_input >= 0 &&
	              fcntl(captured->file, F_SETFL, O_APPEND) == 0;
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		captured->streams[fd] = fcntl(fd, F_DUPFD_CLOEXEC, 0);
		opened &= captured->streams[fd] >= 0;
	}
	if (opened)
		return 0;
	fail_errno(err, "cannot keep the commands' output");
	captured_close(captured);
	return -1;
}

void captured_begin(const struct captured *captured)
{
	if (ftruncate(captured->file, 0) < 0)
		return;
	dup2(captured->no_input, STDIN_FILENO);
	dup2(captured->file, STDOUT_FILENO);
	dup2(captured->file, STDERR_FILENO);
}

void captured_end(const struct captured *captured)
{
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(captured->streams[fd], fd);
}

static char *read_excerpt(const struct captured *captured, off_t offset,
                          char text[EXCERPT_SIZE + 1])
{
	ssize_t size = pread(captured->file, text, EXCERPT_SIZE, offset);

	text[MAX(size, 0)] = '\0';
	return text;
}

void captured_print_tail(const struct captured *captured,
                         const struct screen *screen)
{
	off_t offset = lseek(captured->file, 0, SEEK_END) - EXCERPT_SIZE;
	char text[EXCERPT_SIZE + 1];
	char *rest = read_excerpt(captured, MAX(offset, 0), text);

	if (offset > 0 && strchr(rest, '\n'))
		strsep(&rest, "\n");
	while (rest && *rest) {
		screen_print(screen, STYLE_PLAIN, "%s", strsep(&rest, "\n"));
		screen_newline(screen);
	}
}

const char *captured_first_line(const struct captured *captured,
                                struct pool *strings)
{
	char text[EXCERPT_SIZE + 1];

	for (char *rest = read_excerpt(captured, 0, text); rest;) {
		const char *line = strsep(&rest, "\n");

		if (*line && !strstr(line, "warning:"))
			return pool_intern(strings, line);
	}
	return NULL;
}

void captured_close(const struct captured *captured)
{
	close(captured->file);
	close(captured->no_input);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		close(captured->streams[fd]);
}
