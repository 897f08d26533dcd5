#ifndef PT_FORMAT_RECORD_H
#define PT_FORMAT_RECORD_H

/*
 * A trace is a sequence of self-contained records, each a header and a body.
 * docs/internals/trace-format.md describes it. The header and its checksum
 * never change, so that any reader can tell a newer trace from a foreign file.
 * Within a version a body keeps its layout, and readers skip kinds they do not
 * know.
 */

#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "records are written in the machine's byte order");

#define PT_PACKED __attribute__((packed))

#define PT_MAGIC "\xf7pt"

enum {
	PT_FORMAT_VERSION = 1,
	PT_MAGIC_SIZE = sizeof PT_MAGIC - 1,
	PT_MAX_BODY_SIZE = (1 << 24) - 1,
};

enum pt_kind {
	/* format/process_records.h */
	PT_START = 1,
	PT_ORIGIN = 2,
	PT_RESPONSE_FILE = 3,
	PT_SPAWN = 4,
	PT_END = 5,
	PT_CANCEL = 6,
	PT_REAP = 7,

	/* format/machine_records.h */
	PT_END_DETAIL = 8,
	PT_MACHINE = 9,
	PT_WAIT_SAMPLES = 21,
	PT_JOB_STOP = 22,

	/* format/graph_records.h */
	PT_TARGET = 11,
	PT_JOB = 12,
	PT_INPUTS = 23,
	PT_METADATA = 24,
	PT_TREE_READ = 25,
	PT_OUTPUT_SIZE = 28,

	/* format/file_records.h */
	PT_FILES = 13,

	/* format/launch_records.h */
	PT_RUN_BEGIN = 16,
	PT_RUN_END = 17,
	PT_SAMPLED_PROCESS = 18,
	PT_SAMPLES = 19,
	PT_RUN_NOTE = 20,
	PT_TRACE_PARENT = 27,
	PT_SHUT_OUT = 10,
	PT_RUN_LABEL = 29,

	/* format/phase_records.h: what happened inside one process. */
	PT_FIRST_PHASE_KIND = 32,
	PT_LAST_PHASE_KIND = 63,
};

struct PT_PACKED pt_header {
	char magic[PT_MAGIC_SIZE];
	uint8_t version;
	uint32_t kind_and_size; /* the kind is the low byte */
	uint32_t checksum;
};

/* Every body begins with this. */
struct PT_PACKED pt_stamp {
	uint64_t process; /* the random id of the program image it is about */
	uint64_t time_ns; /* CLOCK_MONOTONIC */
};

static inline unsigned pt_header_kind(const struct pt_header *header)
{
	return header->kind_and_size & 0xff;
}

static inline size_t pt_body_size(const struct pt_header *header)
{
	return header->kind_and_size >> 8;
}

static inline uint64_t pt_mix(uint64_t state, uint64_t word)
{
	state = (state ^ word) * 0x9e3779b97f4a7c15;
	return state ^ state >> 32;
}

/* Covers the rest of the header and the body, which follows it in memory. */
static inline uint32_t pt_checksum(const struct pt_header *header)
{
	const unsigned char *body = (const unsigned char *)(header + 1);
	size_t left = pt_body_size(header);
	uint64_t word;

	__builtin_memcpy(&word, header, sizeof word);
	uint64_t state = pt_mix(0, word);
	for (; left >= sizeof word; left -= sizeof word, body += sizeof word) {
		__builtin_memcpy(&word, body, sizeof word);
		state = pt_mix(state, word);
	}
	for (word = 0; left > 0; left--)
		word = word << 8 | body[left - 1];
	return (uint32_t)pt_mix(state, word);
}

/* Fills in the header that precedes a finished body of `size` bytes. */
static inline void pt_seal(struct pt_header *header, unsigned kind, size_t size)
{
	__builtin_memcpy(header->magic, PT_MAGIC, PT_MAGIC_SIZE);
	header->version = PT_FORMAT_VERSION;
	header->kind_and_size = kind | (uint32_t)size << 8;
	header->checksum = pt_checksum(header);
}

#endif
