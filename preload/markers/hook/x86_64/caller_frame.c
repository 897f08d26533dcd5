/* Finds a frame's size from the DWARF call frame information in .eh_frame. */

#include "markers/base/machine.h"
#include "markers/elf/eh_frame_hdr.h"

#include <dlfcn.h>
#include <string.h>

enum {
	DWARF_RBP = 6,
	DWARF_RSP = 7,
	DW_OP_breg6 = 0x70 + DWARF_RBP,
	MAX_REMEMBERED = 8,
};

/* The first three opcodes have an operand in their low six bits. */
enum instruction {
	DW_CFA_advance_loc = 0x40,
	DW_CFA_offset = 0x80,
	DW_CFA_restore = 0xc0,
	OPERAND_MASK = 0x3f,
	DW_CFA_nop = 0x00,
	DW_CFA_advance_loc1 = 0x02,
	DW_CFA_advance_loc2 = 0x03,
	DW_CFA_advance_loc4 = 0x04,
	DW_CFA_undefined = 0x07,
	DW_CFA_register = 0x09,
	DW_CFA_remember_state = 0x0a,
	DW_CFA_restore_state = 0x0b,
	DW_CFA_def_cfa = 0x0c,
	DW_CFA_def_cfa_register = 0x0d,
	DW_CFA_def_cfa_offset = 0x0e,
	DW_CFA_def_cfa_expression = 0x0f,
	DW_CFA_expression = 0x10,
	DW_CFA_GNU_args_size = 0x2e,
};

/* The CFA, which is the end of the frame, is register `base` plus `offset`. */
struct cfa_rule {
	size_t base, offset;
};

struct interpreter {
	const uint8_t *next;
	uintptr_t address; /* the code address that `rule` applies to */
	struct cfa_rule rule, remembered[MAX_REMEMBERED];
	size_t depth;
};

static size_t take_fixed(struct interpreter *in, size_t size)
{
	size_t value = 0;

	memcpy(&value, in->next, size);
	in->next += size;
	return value;
}

static size_t take_uleb128(struct interpreter *in)
{
	size_t value = 0;

	for (unsigned shift = 0;; shift = (shift + 7) % 64) {
		value |= (size_t)(*in->next & 0x7f) << shift;
		if (*in->next++ < 0x80)
			return value;
	}
}

/* Skips a ULEB128 length and that many bytes. Returns the first of them. */
static const uint8_t *take_block(struct interpreter *in)
{
	size_t size = take_uleb128(in);

	in->next += size;
	return in->next - size;
}

/* Returns false for an instruction that compilers do not write. */
static bool step(struct interpreter *in)
{
	unsigned byte = *in->next++;

	switch (byte > OPERAND_MASK ? byte & ~OPERAND_MASK : byte) {
	case DW_CFA_advance_loc:
		in->address += byte & OPERAND_MASK;
		return true;
	case DW_CFA_advance_loc1:
		in->address += take_fixed(in, 1);
		return true;
	case DW_CFA_advance_loc2:
		in->address += take_fixed(in, 2);
		return true;
	case DW_CFA_advance_loc4:
		in->address += take_fixed(in, 4);
		return true;
	case DW_CFA_def_cfa:
		in->rule.base = take_uleb128(in);
		in->rule.offset = take_uleb128(in);
		return true;
	case DW_CFA_def_cfa_register:
		in->rule.base = take_uleb128(in);
		return true;
	case DW_CFA_def_cfa_offset:
		in->rule.offset = take_uleb128(in);
		return true;
	case DW_CFA_def_cfa_expression: /* GCC's stack realignment */
		in->rule.base = *take_block(in) == DW_OP_breg6 ? DWARF_RBP : 0;
		return true;
	case DW_CFA_remember_state:
		if (in->depth == MAX_REMEMBERED)
			return false;
		in->remembered[in->depth++] = in->rule;
		return true;
	case DW_CFA_restore_state:
		if (in->depth == 0)
			return false;
		in->rule = in->remembered[--in->depth];
		return true;
	case DW_CFA_expression:
		take_uleb128(in);
		take_block(in);
		return true;
	case DW_CFA_register:
		take_uleb128(in);
		take_uleb128(in);
		return true;
	case DW_CFA_offset:
	case DW_CFA_undefined:
	case DW_CFA_GNU_args_size:
		take_uleb128(in);
		return true;
	default:
		return byte == DW_CFA_nop || byte >= DW_CFA_restore;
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

/* Reads the length of a CIE or FDE, and returns where that entry ends. */
static const uint8_t *open_entry(struct interpreter *in, const uint8_t *entry)
{
	in->next = entry;

	size_t size = take_fixed(in, sizeof(uint32_t));
	return in->next + size;
}

/* Runs a CIE's instructions. Supports only pcrel sdata4 addresses in FDEs. */
static bool run_cie(struct interpreter *in, const uint8_t *entry)
{
	const uint8_t *end = open_entry(in, entry);
	const char *augmentation =
		(const char *)in->next + sizeof(uint32_t) + 1;
	size_t length = strlen(augmentation);

	if (augmentation[0] != 'z' || augmentation[length - 1] != 'R')
		return false;
	in->next = (const uint8_t *)augmentation + length + 1;
	if (take_uleb128(in) != 1) /* code_alignment_factor */
		return false;
	take_uleb128(in); /* data_alignment_factor */
	take_uleb128(in); /* return_address_register */
	take_block(in);
	return in->next[-1] == DW_EH_PE_pcrel_sdata4 &&
	       run(in, end, UINTPTR_MAX);
}

static size_t size_by_fde(const uint8_t *entry, uintptr_t start, uintptr_t call)
{
	struct interpreter in = { .address = start };
	const uint8_t *end = open_entry(&in, entry), *field = in.next;

	if (!run_cie(&in, field - take_fixed(&in, sizeof(uint32_t))))
		return FRAME_UNKNOWN;
	in.next = field + 2 * sizeof(uint32_t);
	if (call - start >= take_fixed(&in, sizeof(uint32_t)))
		return FRAME_UNKNOWN;
	take_block(&in);
	if (!run(&in, end, call))
		return FRAME_UNKNOWN;
	if (in.rule.base == DWARF_RBP)
		return FRAME_BY_POINTER;
	return in.rule.base == DWARF_RSP && in.rule.offset >= MIN_FRAME_SIZE
	               ? in.rule.offset
	               : FRAME_UNKNOWN;
}

/* Before glibc 2.35 this needed a lock, so there the size stays unknown. */
static const struct eh_frame_hdr *find_header(uintptr_t call)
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
	const struct eh_frame_hdr *header = find_header(call);

	if (!eh_frame_has_table(header))
		return FRAME_UNKNOWN;

	const uint8_t *base = (const uint8_t *)header;
	struct eh_frame_entry entry =
		eh_frame_find(header, (int64_t)(call - (uintptr_t)base));
	return size_by_fde(base + entry.fde, (uintptr_t)(base + entry.start),
	                   call);
}
