/*
 * Moves a function's first instruction to a trampoline, to fit in a branch.
 * That may be a BTI landing pad. It is no longer needed, since the mprotect
 * that lets us write the code also turns off the checking of branch targets.
 */

#include "markers/hook/patch.h"
#include "sys/bytes.h"

#include <string.h>

#define UNMOVABLE "its first instruction cannot be moved"

#define OP_B UINT32_C(0x14000000)
#define OP_BL UINT32_C(0x94000000)
#define OP_ADR UINT32_C(0x10000000)
#define OP_ADRP UINT32_C(0x90000000)
#define OP_LDR_LITERAL UINT32_C(0x58000000) /* into a 64-bit register */
#define OP_RET UINT32_C(0xd65f03c0)
#define OP_BTI_C UINT32_C(0xd503245f)

enum {
	WORD = sizeof(uint32_t),
	REGISTER_MASK = 0x1f,
	PAGE_BITS = 12,
};

/* A branch to a distance in instructions, which a field of its bits holds. */
struct branch_kind {
	uint32_t mask, opcode;
	unsigned shift, width;
};

static const struct branch_kind branch_kinds[] = {
	{ 0xfc000000, OP_B, 0, 26 },
	{ 0xff000000, 0x54000000, 5, 19 }, /* b.cond */
	{ 0x7e000000, 0x34000000, 5, 19 }, /* cbz, cbnz */
	{ 0x7e000000, 0x36000000, 5, 14 }, /* tbz, tbnz */
};

static const struct branch_kind *const plain_branch = &branch_kinds[0];

/* NULL for any other instruction, calls included. */
static const struct branch_kind *branch_kind_of(uint32_t instruction)
{
	for (size_t i = 0; i < COUNT_OF(branch_kinds); i++) {
		if ((instruction & branch_kinds[i].mask) ==
		    branch_kinds[i].opcode)
			return &branch_kinds[i];
	}
	return NULL;
}

static intptr_t signed_field(uint32_t instruction, unsigned shift,
                             unsigned width)
{
	return (int32_t)(instruction << (32 - shift - width)) >> (32 - width);
}

static intptr_t branch_distance(const struct branch_kind *kind, uint32_t branch)
{
	return signed_field(branch, kind->shift, kind->width) * WORD;
}

/* Returns false if the distance does not fit. */
static bool set_distance(const struct branch_kind *kind, uint32_t *branch,
                         uintptr_t from, uintptr_t to)
{
	uint32_t field = ((UINT32_C(1) << kind->width) - 1) << kind->shift;

	*branch &= ~field;
	*branch |= (uint32_t)((to - from) / WORD) << kind->shift & field;
	return from + (uintptr_t)branch_distance(kind, *branch) == to;
}

static uint32_t instruction_at(const struct code *code, size_t offset)
{
	uint32_t instruction;

	memcpy(&instruction, code->bytes + offset, WORD);
	return instruction;
}

static bool computes_address(uint32_t instruction)
{
	return (instruction & 0x1f000000) == OP_ADR;
}

/* The result of adr or adrp at `address`. */
static uint64_t computed_address(uint32_t instruction, uintptr_t address)
{
	uint64_t distance = (uint64_t)signed_field(instruction, 5, 19) << 2 |
	                    (instruction >> 29 & 3);

	if ((instruction & OP_ADRP) == OP_ADRP)
		return ((address >> PAGE_BITS) + distance) << PAGE_BITS;
	return address + distance;
}

/*
 * A trampoline is the moved instruction and a branch back. What that
 * instruction reached by a short distance follows: an address, or a far branch.
 */
static bool move_entry(const struct code *code, uintptr_t trampoline,
                       struct entry_patch *patch)
{
	uint32_t first = instruction_at(code, 0);
	uint32_t words[4] = { first, OP_B, OP_B };
	const struct branch_kind *kind = branch_kind_of(first);
	uintptr_t third = trampoline + 2 * WORD;
	bool fits = set_distance(plain_branch, &words[1], trampoline + WORD,
	                         code->address + WORD);

	if (kind) {
		uintptr_t target =
			code->address + (uintptr_t)branch_distance(kind, first);

		fits &= set_distance(kind, &words[0], trampoline, third) &&
		        set_distance(plain_branch, &words[2], third, target);
	} else if (computes_address(first)) {
		uint64_t result = computed_address(first, code->address);

		words[0] = OP_LDR_LITERAL | 2 << 5 | (first & REGISTER_MASK);
		memcpy(&words[2], &result, sizeof result);
	}
	memcpy(patch->trampoline, words, sizeof words);

	/* Compilers do not begin a function with a call or a literal load. */
	return fits && (first & 0xfc000000) != OP_BL &&
	       (first & 0x3b000000) != 0x18000000;
}

/* Each turn of such a loop would count as a call. */
static bool branches_to_entry(const struct code *code)
{
	for (size_t at = 0; at + WORD <= code->size; at += WORD) {
		uint32_t instruction = instruction_at(code, at);
		const struct branch_kind *kind = branch_kind_of(instruction);

		if (kind && branch_distance(kind, instruction) == -(intptr_t)at)
			return true;
	}
	return false;
}

const char *patching_prepare(void)
{
	return NULL;
}

const char *entry_patch_plan(const struct code *code, uintptr_t stub,
                             struct entry_patch *patch)
{
	uint32_t jump = OP_B;

	*patch = (struct entry_patch){ .displaced = WORD };
	if (code->size < WORD)
		return "it is too short to hold a jump";
	if (!set_distance(plain_branch, &jump, code->address, stub))
		return "no memory near it can hold a hook";
	memcpy(patch->jump, &jump, WORD);
	if (!move_entry(code, stub + STUB_SIZE, patch))
		return UNMOVABLE;
	return branches_to_entry(code)
	               ? "it branches back into its first instructions"
	               : NULL;
}

bool empty_patch_plan(uintptr_t entry, uintptr_t stub,
                      struct entry_patch *patch)
{
	struct code code = { (const uint8_t *)entry, entry, WORD, WORD };
	size_t end = instruction_at(&code, 0) == OP_BTI_C ? WORD : 0;

	return instruction_at(&code, end) == OP_RET &&
	       !entry_patch_plan(&code, stub, patch);
}
