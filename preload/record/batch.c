#include "record/batch.h"

#include "sys/bytes.h"

enum {
	MIN_MAPPING = 64 << 10
};

void batch_start(struct batch *batch)
{
	batch->data = batch->stack;
	batch->capacity = sizeof batch->stack;
	batch->size = batch->record = 0;
	batch->pages = (struct pages){ 0 };
}

static bool grow(struct batch *batch, size_t needed)
{
	struct pages larger = pages_map(2 * needed + MIN_MAPPING);
	if (!larger.data)
		return false;

	__builtin_memcpy(larger.data, batch->data, batch->size);
	pages_unmap(&batch->pages);
	batch->pages = larger;
	batch->data = larger.data;
	batch->capacity = larger.size;
	return true;
}

char *batch_room(struct batch *batch, size_t size)
{
	size_t needed = batch->size + size;

	if (size > PT_MAX_BODY_SIZE ||
	    needed - batch->record > PT_MAX_BODY_SIZE)
		return NULL;
	if (needed > batch->capacity && !grow(batch, needed))
		return NULL;
	return batch->data + batch->size;
}

bool batch_open(struct batch *batch, const void *fixed, size_t size)
{
	batch->record = batch->size;
	if (!batch_room(batch, sizeof(struct pt_header) + size))
		return false;

	__builtin_memcpy(batch_fixed_part(batch), fixed, size);
	batch->size += sizeof(struct pt_header) + size;
	return true;
}

bool batch_add_text(struct batch *batch, const char *text)
{
	size_t length = length_of(text);
	char *room = batch_room(batch, length + 1);
	if (!room)
		return false;

	put_bytes(room, text, length);
	batch->size += length + 1;
	return true;
}

void *batch_fixed_part(const struct batch *batch)
{
	return batch->data + batch->record + sizeof(struct pt_header);
}

void batch_seal(struct batch *batch, enum pt_kind kind)
{
	struct pt_header *header = (void *)(batch->data + batch->record);

	pt_seal(header, kind, batch->size - batch->record - sizeof *header);
}

void batch_abandon(struct batch *batch)
{
	batch->size = batch->record;
}

void batch_release(struct batch *batch)
{
	pages_unmap(&batch->pages);
}
