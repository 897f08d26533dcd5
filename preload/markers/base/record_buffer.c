#include "markers/base/record_buffer.h"

#include "format/record.h"
#include "markers/base/host.h"

#include <string.h>

void outbox_seal(struct outbox *outbox)
{
	struct pt_header *header = (void *)(outbox->data + outbox->sealed);

	if (outbox->size > outbox->sealed)
		pt_seal(header, outbox->kind,
		        outbox->size - outbox->sealed - sizeof *header);
	outbox->sealed = outbox->size;
}

static void write_sealed(struct outbox *outbox)
{
	if (outbox->sealed == 0)
		return;
	if (in_own_process())
		host->append(outbox->data, outbox->sealed);
	outbox->size -= outbox->sealed;
	memmove(outbox->data, outbox->data + outbox->sealed, outbox->size);
	outbox->sealed = 0;
}

/* Returns how much of `size` fits. */
static size_t make_room(struct outbox *outbox, size_t size)
{
	if (outbox->capacity - outbox->size < size)
		write_sealed(outbox);

	size_t room = outbox->capacity - outbox->size;
	return size < room ? size : room;
}

void outbox_bytes(struct outbox *outbox, const void *data, size_t size)
{
	size = make_room(outbox, size);
	memcpy(outbox->data + outbox->size, data, size);
	outbox->size += size;
}

void outbox_begin(struct outbox *outbox, unsigned kind, uint64_t time_ns,
                  const void *fixed, size_t size)
{
	struct pt_header header = { 0 };
	struct pt_stamp stamp = { in_own_process() ? host->process_id() : 0,
		                  time_ns };

	outbox_seal(outbox);
	outbox->kind = kind;
	outbox_bytes(outbox, &header, sizeof header);
	outbox_bytes(outbox, &stamp, sizeof stamp);
	outbox_bytes(outbox, (const char *)fixed + sizeof stamp,
	             size - sizeof stamp);
}

void outbox_text(struct outbox *outbox, const char *text, size_t length)
{
	size_t room = make_room(outbox, length + 1);

	if (room == 0)
		return;
	outbox_bytes(outbox, text, strnlen(text, room - 1));
	outbox->data[outbox->size++] = '\0';
}

void outbox_string(struct outbox *outbox, const char *text)
{
	outbox_text(outbox, text ? text : "", text ? strlen(text) : 0);
}

void outbox_flush(struct outbox *outbox)
{
	outbox_seal(outbox);
	write_sealed(outbox);
}
