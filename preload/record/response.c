#include "record/response.h"

#include "format/process_records.h"
#include "format/response_tools.h"
#include "sys/bytes.h"
#include "sys/kernel.h"

enum {
	MAX_FILES = 64,
	MAX_BYTES = 12 << 20,
	MAX_NESTED_NAME = 511,
};

#define WORD_ENDS " \t\r\n\"'"

struct collector {
	struct batch *batch;
	struct pt_response_file fixed;
	size_t first; /* the offset of the first record that we added */
	int files;
};

static bool add_contents(struct batch *batch, const char *name, size_t size)
{
	char *room = batch_room(batch, size + 1);
	int fd = room ? sys_open(AT_FDCWD, name, O_RDONLY) : -1;
	if (fd < 0)
		return false;

	long got = sys_read(fd, room, size);
	sys_close(fd);
	if (got < 0)
		return false;
	room[got] = '\0';
	batch->size += (size_t)got + 1;
	return true;
}

static void add_file(struct collector *collector, const char *name)
{
	struct batch *batch = collector->batch;
	off_t allowance = MAX_BYTES - (off_t)(batch->size - collector->first);
	struct stat status;

	/* Reading a pipe would take its text away from the program. */
	if (collector->files == MAX_FILES || after_prefix(name, "/dev/") ||
	    sys_stat(AT_FDCWD, name, &status, 0) < 0 ||
	    !S_ISREG(status.st_mode) || status.st_size > allowance ||
	    !batch_open(batch, &collector->fixed, sizeof collector->fixed))
		return;

	collector->files++;
	if (batch_add_text(batch, name) &&
	    add_contents(batch, name, (size_t)status.st_size))
		batch_seal(batch, PT_RESPONSE_FILE);
	else
		batch_abandon(batch);
}

/* Works with offsets, since adding a file can move the batch. */
static void add_files_named_in(struct collector *collector, size_t text)
{
	char name[MAX_NESTED_NAME + 1];

	while (collector->batch->data[text]) {
		const char *word = collector->batch->data + text;
		size_t length = span_until(word, WORD_ENDS);

		text += length ? length : 1;
		if (*word == '@' && length <= sizeof name) {
			put_bytes(name, word + 1, length - 1);
			add_file(collector, name);
		}
	}
}

/* A script is known by the path given to exec, and `cc` by the file behind it.
 */
static bool takes_response_files(const struct pt_start *start,
                                 char *const *argv)
{
	const char *file = (const char *)(start + 1);
	const char *invoked = file + length_of(file) + 1;

	if (pt_takes_response_files(file) || pt_takes_response_files(invoked))
		return true;
	while (argv[1] && pt_is_wrapper(*argv))
		argv++;
	return pt_takes_response_files(*argv);
}

void batch_add_response_files(struct batch *batch, char *const *argv)
{
	const struct pt_start *start = batch_fixed_part(batch);
	struct collector collector = {
		batch, { start->stamp }, batch->size, 0
	};
	size_t first = 1;

	while (argv[0] && argv[first] && argv[first][0] != '@')
		first++;
	if (!argv[0] || !argv[first] || !takes_response_files(start, argv))
		return;

	for (size_t i = first; argv[i]; i++) {
		if (argv[i][0] == '@')
			add_file(&collector, argv[i] + 1);
	}

	/* The records added so far are the queue of files to look into. */
	for (size_t record = collector.first; record < batch->size;) {
		const struct pt_header *header = (void *)(batch->data + record);
		size_t name = record + sizeof *header + sizeof collector.fixed;

		record += sizeof *header + pt_body_size(header);
		add_files_named_in(&collector,
		                   name + length_of(batch->data + name) + 1);
	}
}
