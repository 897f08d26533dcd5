/* caller_frame_size(): as much of DWARF's call frame information as it takes.
 */

#include "markers/base/machine.h"

#include <dlfcn.h>
#include <string.h>

enum {
	DWARF_RBP = 6,
	DWARF_RSP = 7,
	OP_BREG_RBP = 0x70 + DWARF_RBP,
	UNSIGNED_32 = 0x03,
	PC_RELATIVE_32 = 0x1b,
	HEADER_RELATIVE_32 = 0x3b,
	MAX_REMEMBERED = 8,
};

/* The first three keep an operand in their low bits. */
enum instruction {
	ADVANCE = 0x40,
	SAVED_AT = 0x80,
	RESTORED = 0xc0,
	LOW_BITS = 0x3f,
	NOP = 0x00,
	ADVANCE_1 = 0x02,
	ADVANCE_2 = 0x03,
	ADVANCE_4 = 0x04,
	UNDEFINED = 0x07,
	IN_REGISTER = 0x09,
	REMEMBER = 0x0a,
	RECALL = 0x0b,
	DEFINE = 0x0c,
	DEFINE_BASE = 0x0d,
	DEFINE_OFFSET = 0x0e,
	DEFINE_BY_EXPRESSION = 0x0f,
	SAVED_BY_EXPRESSION = 0x10,
	ARGUMENTS_SIZE = 0x2e,
};

/* .eh_frame_hdr, in the one form that linkers write. */
struct index {
	uint8_t version, frames_encoding, count_encoding, row_encoding;
	int32_t frames;
	uint32_t count;
	struct {
		int32_t start, description;
	} rows[];
};

/* The frame ends `offset` bytes above where the register `base` points. */
struct rule {
	size_t base, offset;
};

struct interpreter {
	const uint8_t *next;
	uintptr_t address; /* that the rule is for */
	struct rule rule, remembered[MAX_REMEMBERED];
	size_t depth;
};

static size_t take_fixed(struct interpreter *in, size_t size)
{
	size_t value = 0;

	memcpy(&value, in->next, size);
	in->next += size;
	return value;
}

static size_t take_number(struct interpreter *in)
{
	size_t value = 0;

	for (unsigned shift = 0;; shift = (shift + 7) % 64) {
		value |= (size_t)(*in->next & 0x7f) << shift;
		if (*in->next++ < 0x80)
			return value;
	}
}

/* Returns its first byte. */
static const uint8_t *take_block(struct interpreter *in)
{
	size_t size = take_number(in);

	in->next += size;
	return in->next - size;
}

/* Returns false for an instruction that compilers do not write. */
static bool step(struct interpreter *in)
{
	unsigned byte = *in->next++;

	switch (byte > LOW_BITS ? byte & ~LOW_BITS : byte) {
	case ADVANCE:
		in->address += byte & LOW_BITS;
		return true;
	case ADVANCE_1:
	case ADVANCE_2:
	case ADVANCE_4:
		in->address += take_fixed(in, 1U << (byte - ADVANCE_1));
		return true;
	case DEFINE:
		in->rule.base = take_number(in);
		in->rule.offset = take_number(in);
		return true;
	case DEFINE_BASE:
		in->rule.base = take_number(in);
		return true;
	case DEFINE_OFFSET:
		in->rule.offset = take_number(in);
		return true;
	case DEFINE_BY_EXPRESSION: /* GCC's, where it realigns the stack */
		in->rule.base = *take_block(in) == OP_BREG_RBP ? DWARF_RBP : 0;
		return true;
	case REMEMBER:
		if (in->depth == MAX_REMEMBERED)
			return false;
		in->remembered[in->depth++] = in->rule;
		return true;
	case RECALL:
		if (in->depth == 0)
			return false;
		in->rule = in->remembered[--in->depth];
		return true;
	case SAVED_BY_EXPRESSION:
		take_number(in);
		take_block(in);
		return true;
	case IN_REGISTER:
		take_number(in);
		take_number(in);
		return true;
	case SAVED_AT:
	case UNDEFINED:
	case ARGUMENTS_SIZE:
		take_number(in);
		return true;
	default:
		return byte == NOP || byte >= RESTORED;
	}
}

static bool run(struct interpreter *in, const uint8_t *end, uintptr_t call)
{
	while (in->next < end && in->address <= call) {
		if (!step(in))
			return false;
	}
	return true;
}

/* Goes to an entry's second field, and returns where the entry ends. */
static const uint8_t *open_entry(struct interpreter *in, const uint8_t *entry)
{
	in->next = entry;

	size_t size = take_fixed(in, sizeof(uint32_t));
	return in->next + size;
}

/* The entry that many functions share. Its addresses must be of the usual form.
 */
static bool run_common(struct interpreter *in, const uint8_t *entry)
{
	const uint8_t *end = open_entry(in, entry);
	const char *traits = (const char *)in->next + sizeof(uint32_t) + 1;
	size_t length = strlen(traits);

	if (traits[0] != 'z' || traits[length - 1] != 'R')
		return false;
	in->next = (const uint8_t *)traits + length + 1;
	if (take_number(in) != 1) /* the unit of addresses */
		return false;
	take_number(in); /* that of offsets */
	take_number(in); /* the return address's column */
	take_block(in);
	return in->next[-1] == PC_RELATIVE_32 && run(in, end, UINTPTR_MAX);
}

static size_t size_by_entry(const uint8_t *entry, uintptr_t start,
                            uintptr_t call)
{
	struct interpreter in = { .address = start };
	const uint8_t *end = open_entry(&in, entry), *field = in.next;

	if (!run_common(&in, field - take_fixed(&in, sizeof(uint32_t))))
		return FRAME_UNKNOWN;
	in.next = field + 2 * sizeof(uint32_t);
	if (call - start >= take_fixed(&in, sizeof(uint32_t)))
		return FRAME_UNKNOWN;
	take_block(&in);
	if (!run(&in, end, call))
		return FRAME_UNKNOWN;
	if (in.rule.base == DWARF_RBP)
		return FRAME_BY_POINTER;
	return in.rule.base == DWARF_RSP && in.rule.offset >= SMALLEST_FRAME
	               ? in.rule.offset
	               : FRAME_UNKNOWN;
}

/* Takes no lock. Before glibc 2.35 there was no way not to. */
static const struct index *index_for(uintptr_t call)
{
#ifdef DLFO_EH_SEGMENT_TYPE
	struct dl_find_object object;

	if (_dl_find_object((void *)call, &object) == 0)
		return object.dlfo_eh_frame;
#endif
	(void)call;
	return NULL;
}

size_t caller_frame_size(uintptr_t return_address)
{
	uintptr_t call = return_address - 1;
	const struct index *index = index_for(call);

	if (!index || index->frames_encoding != PC_RELATIVE_32 ||
	    index->count_encoding != UNSIGNED_32 ||
	    index->row_encoding != HEADER_RELATIVE_32 || index->count == 0)
		return FRAME_UNKNOWN;

	const uint8_t *base = (const uint8_t *)index;
	size_t low = 0, high = index->count;
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if ((uintptr_t)(base + index->rows[middle].start) <= call)
			low = middle;
		else
			high = middle;
	}
	return size_by_entry(base + index->rows[low].description,
	                     (uintptr_t)(base + index->rows[low].start), call);
}
