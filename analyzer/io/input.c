#include "io/input.h"

#include "base/memory.h"
#include "io/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	/* Few system calls, and yet what was read is still in the cache. */
	CHUNK_SIZE = 64 << 10,
	NO_FILE = -1,
	/* Profiles and traces compress 10 to 50 times. */
	MAX_EXPANSION = 400,
	EXPANSION_IGNORED_BELOW = 32 << 20,
	MAX_EXPANDED_GIB = 4,
};

/* Bytes come from a file, from memory, or from `source` through `filter`. */
struct input {
	char *name;
	int fd;
	struct input *source;
	const struct filter *filter;
	void *filter_state;
	bool at_boundary;

	struct bytes unread; /* within `buffer`, or the borrowed memory */
	char *buffer;
	size_t capacity;
	uint64_t offset;
	bool examined; /* for compression */
	bool ended;
	bool cut_short;
};

static struct input *input_new(const char *name, int fd)
{
	struct input *in = ALLOCATE(struct input, 1);

	in->name = duplicate(name);
	in->fd = fd;
	in->unread.data = "";
	return in;
}

struct input *input_open(const char *path, struct error *err)
{
	bool standard = strcmp(path, "-") == 0;
	const char *name = standard ? "standard input" : path;
	int fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
	                  : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	if (fd >= 0)
		return input_new(name, fd);
	fail_errno(err, "%s", name);
	return NULL;
}

struct input *input_open_memory(const char *name, struct bytes data)
{
	struct input *in = input_new(name, NO_FILE);

	if (data.size)
		in->unread = data;
	in->ended = true;
	return in;
}

const char *input_name(const struct input *in)
{
	return in->name;
}

/* Returns where at least a chunk may be added to the unread bytes. */
static char *make_room(struct input *in, size_t *room)
{
	size_t kept = in->unread.size;
	size_t start = in->buffer ? (size_t)(in->unread.data - in->buffer) : 0;

	if (in->capacity - start - kept < CHUNK_SIZE) {
		if (start > 0)
			memmove(in->buffer, in->unread.data, kept);
		start = 0;
		if (in->capacity < 2 * kept + CHUNK_SIZE) {
			in->capacity = 2 * (kept + CHUNK_SIZE);
			in->buffer = reallocate(in->buffer, in->capacity, 1);
		}
		in->unread.data = in->buffer;
	}
	*room = in->capacity - start - kept;
	return in->buffer + start + kept;
}

static int read_more(struct input *in, struct error *err)
{
	size_t room;
	char *to = make_room(in, &room);
	ssize_t count = read(in->fd, to, room);

	if (count >= 0) {
		in->unread.size += (size_t)count;
		in->ended = count == 0;
	} else if (errno == EAGAIN) {
		/* Another process may have made stdin non-blocking. */
		poll(&(struct pollfd){ in->fd, POLLIN, 0 }, 1, -1);
	} else if (errno != EINTR) {
		return fail_errno(err, "%s", in->name);
	}
	return 0;
}

static int check_expansion(const struct input *in, struct error *err)
{
	uint64_t size = in->offset + in->unread.size;

	if (in->filter == &utf16_filter || size < EXPANSION_IGNORED_BELOW)
		return 0;
	if (size >> 30 >= MAX_EXPANDED_GIB)
		return fail(err,
		            "%s: expands to over %d GiB; decompress it first "
		            "if that is right",
		            in->name, MAX_EXPANDED_GIB);
	if (size / MAX_EXPANSION > in->source->offset)
		return fail(err,
		            "%s: expands to over %d times its size; decompress "
		            "it first if that is right",
		            in->name, MAX_EXPANSION);
	return 0;
}

static int fill(struct input *in, size_t wanted, struct error *err);

/* NOLINTNEXTLINE(misc-no-recursion): there are at most two filters. */
static int convert_more(struct input *in, struct error *err)
{
	struct input *source = in->source;

	if (fill(source, FILTER_HEAD_SIZE, err) < 0)
		return -1;

	struct transfer transfer = { .from = source->unread };
	char *to = transfer.to = make_room(in, &transfer.room);
	enum filter_state state =
		in->filter->convert(in->filter_state, &transfer);
	size_t taken = source->unread.size - transfer.from.size;
	size_t given = (size_t)(transfer.to - to);

	input_skip(source, taken);
	if (state == FILTER_FAILED)
		return fail(err, "%s: byte %" PRIu64 ": damaged %s data: %s",
		            in->name, source->offset, in->filter->name,
		            transfer.fault);
	in->unread.size += given;
	if (taken || given) {
		in->at_boundary = state == FILTER_AT_BOUNDARY;
	} else {
		in->ended = true;
		in->cut_short = !in->at_boundary || source->unread.size > 0 ||
		                source->cut_short;
	}
	return check_expansion(in, err);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int fill(struct input *in, size_t wanted, struct error *err)
{
	while (in->unread.size < wanted && !in->ended) {
		if ((in->filter ? convert_more : read_more)(in, err) < 0)
			return -1;
	}
	return 0;
}

/* Returns 1 if the filter applies to what comes next, 0 if not, or -1. */
static int try_filter(struct input *in, const struct filter *filter,
                      struct error *err)
{
	if (fill(in, FILTER_HEAD_SIZE, err) < 0)
		return -1;
	if (!filter->recognizes(in->unread))
		return 0;

	void *state = filter->open(in->unread);
	if (!state)
		return fail_errno(err, "%s: cannot decode %s", in->name,
		                  filter->name);

	struct input *source = input_new(in->name, NO_FILE);
	struct input fresh = *source;
	*source = *in;
	*in = fresh;
	in->source = source;
	in->filter = filter;
	in->filter_state = state;
	in->examined = true;

	/* Callers may hold the name. */
	in->name = source->name;
	source->name = fresh.name;
	return 1;
}

int input_peek(struct input *in, size_t wanted, struct bytes *next,
               struct error *err)
{
	if (!in->examined) {
		in->examined = true;
		int found = try_filter(in, &gzip_filter, err);
		if (found == 0)
			found = try_filter(in, &zstd_filter, err);
		if (found < 0)
			return -1;
	}
	if (fill(in, wanted, err) < 0)
		return -1;
	*next = in->unread;
	return 0;
}

void input_skip(struct input *in, size_t size)
{
	in->unread = bytes_after(in->unread, size);
	in->offset += size;
}

uint64_t input_offset(const struct input *in)
{
	return in->offset;
}

bool input_cut_short(const struct input *in)
{
	return in->cut_short;
}

int input_expect_text(struct input *in, struct error *err)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	struct bytes head;

	if (input_peek(in, FILTER_HEAD_SIZE, &head, err) < 0 ||
	    try_filter(in, &utf16_filter, err) < 0 ||
	    input_peek(in, FILTER_HEAD_SIZE, &head, err) < 0)
		return -1;
	if (bytes_start(head, byte_order_mark))
		input_skip(in, strlen(byte_order_mark));
	return 0;
}

void input_close(struct input *in)
{
	while (in) {
		struct input *source = in->source;

		if (in->filter)
			in->filter->close(in->filter_state);
		if (in->fd != NO_FILE)
			close(in->fd);
		free(in->buffer);
		free(in->name);
		free(in);
		in = source;
	}
}
