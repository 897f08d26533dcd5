#ifndef PT_TESTS_FUZZ_RESEAL_H
#define PT_TESTS_FUZZ_RESEAL_H

#include "base/macros.h"
#include "format/record.h"

/* Mutated records would otherwise never get past their checksums. */
static inline void reseal(char *data, size_t size)
{
	while (size >= sizeof(struct pt_header)) {
		struct pt_header *header = (struct pt_header *)data;
		size_t body = MIN(pt_body_size(header), size - sizeof *header);

		pt_seal(header, pt_header_kind(header), body);
		data += sizeof *header + body;
		size -= sizeof *header + body;
	}
}

#endif
