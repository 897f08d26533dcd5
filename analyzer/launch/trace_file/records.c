#include "launch/trace_file/records.h"

#include <string.h>

size_t record_begin(struct buffer *records, const void *fixed, size_t size)
{
	size_t mark = records->size;

	buffer_add(records, &(struct pt_header){ 0 }, sizeof(struct pt_header));
	buffer_add(records, fixed, size);
	return mark;
}

void record_add_string(struct buffer *records, const char *text)
{
	buffer_add(records, text ? text : "", text ? strlen(text) + 1 : 1);
}

void record_end(struct buffer *records, size_t mark, unsigned kind)
{
	size_t body = mark + sizeof(struct pt_header);

	if (records->size - body > PT_MAX_BODY_SIZE) {
		buffer_truncate(records, body + PT_MAX_BODY_SIZE - 1);
		record_add_string(records, NULL);
	}
	pt_seal((struct pt_header *)(records->data + mark), kind,
	        records->size - body);
}

void record_add(struct buffer *records, enum pt_kind kind, const void *fixed,
                size_t size)
{
	record_end(records, record_begin(records, fixed, size), kind);
}

void record_add_list(struct buffer *records, enum pt_kind kind,
                     struct pt_stamp stamp, struct buffer *items)
{
	if (items->size == 0)
		return;

	size_t mark = record_begin(records, &stamp, sizeof stamp);
	buffer_add(records, items->data, items->size);
	record_end(records, mark, kind);
	buffer_truncate(items, 0);
}

void record_add_note(struct buffer *records, struct pt_stamp stamp,
                     const char *sentence)
{
	struct pt_note note = { stamp };
	size_t mark = record_begin(records, &note, sizeof note);

	record_add_string(records, sentence);
	record_end(records, mark, PT_RUN_NOTE);
}

void record_add_filler(struct buffer *records, size_t size)
{
	struct pt_note note = { 0 };
	size_t mark = record_begin(records, &note, sizeof note);

	while (records->size - mark < size)
		record_add_string(records, NULL);
	record_end(records, mark, PT_RUN_NOTE);
}
