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
	struct outbox outbox = OUTBOX_IN(space);
	struct pt_gc_pause pause = { .wall_ns = wall_ns };

	__atomic_add_fetch(&gc_total_ns, wall_ns, __ATOMIC_RELAXED);
	outbox_begin(&outbox, PT_GC_PAUSE, start_ns, &pause, sizeof pause);
	outbox_string(&outbox, name);
	outbox_string(&outbox, cause);
	outbox_flush(&outbox);
}

void note_text(const char *sentence)
{
	char space[SMALL_RECORD_SIZE];
	struct outbox outbox = OUTBOX_IN(space);
	struct pt_remark remark = { 0 };

	outbox_begin(&outbox, PT_REMARK, host->now_ns(), &remark,
	             sizeof remark);
	outbox_string(&outbox, sentence);
	outbox_flush(&outbox);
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
	struct outbox outbox = { .data = space.data, .capacity = space.size };
	uint64_t time_ns = host->now_ns();

	if (!outbox.data) {
		note_text("A compiler's profile was lost for lack of memory.");
		return;
	}
	for (; piece.offset < size; piece.offset += PIECE_SIZE) {
		size_t left = size - piece.offset;

		outbox_begin(&outbox, PT_ATTACHMENT, time_ns, &piece,
		             sizeof piece);
		outbox_bytes(&outbox, (const char *)data + piece.offset,
		             left < PIECE_SIZE ? left : PIECE_SIZE);
		outbox_flush(&outbox);
	}
	pages_unmap(&space);
}
