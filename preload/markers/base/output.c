#include "markers/base/output.h"

#include "format/phase_records.h"
#include "markers/base/host.h"
#include "markers/base/record_buffer.h"
#include "sys/pages.h"

#include <stdarg.h>
#include <stdio.h>

enum {
	SMALL_RECORD_SIZE = 512,
	PIECE_SIZE = 256 << 10,
};

uint64_t gc_total_ns;

void gc_record(uint64_t start_ns, uint64_t wall_ns, const char *name,
               const char *cause)
{
	char space[SMALL_RECORD_SIZE];
	struct record_buffer buffer = BUFFER_IN(space);
	struct pt_gc_pause pause = { .wall_ns = wall_ns };

	__atomic_add_fetch(&gc_total_ns, wall_ns, __ATOMIC_RELAXED);
	buffer_begin(&buffer, PT_GC_PAUSE, start_ns, &pause, sizeof pause);
	buffer_string(&buffer, name);
	buffer_string(&buffer, cause);
	buffer_flush(&buffer);
}

void note_text(const char *sentence)
{
	char space[SMALL_RECORD_SIZE];
	struct record_buffer buffer = BUFFER_IN(space);
	struct pt_remark remark = { 0 };

	buffer_begin(&buffer, PT_REMARK, host->now_ns(), &remark,
	             sizeof remark);
	buffer_string(&buffer, sentence);
	buffer_flush(&buffer);
}

void note(const char *format, ...)
{
	char sentence[SMALL_RECORD_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(sentence, sizeof sentence, format, args);
	va_end(args);
	note_text(sentence);
}

void attach(const void *data, size_t size)
{
	struct pt_attachment piece = { .total_size = size };
	struct pages space =
		pages_map(sizeof(struct pt_header) + sizeof piece + PIECE_SIZE);
	struct record_buffer buffer = { .data = space.data,
		                        .capacity = space.size };
	uint64_t time_ns = host->now_ns();

	if (!buffer.data) {
		note_text("A compiler's profile was lost for lack of memory.");
		return;
	}
	for (; piece.offset < size; piece.offset += PIECE_SIZE) {
		size_t left = size - piece.offset;

		buffer_begin(&buffer, PT_ATTACHMENT, time_ns, &piece,
		             sizeof piece);
		buffer_bytes(&buffer, (const char *)data + piece.offset,
		             left < PIECE_SIZE ? left : PIECE_SIZE);
		buffer_flush(&buffer);
	}
	pages_unmap(&space);
}
