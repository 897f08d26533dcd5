/* Moves a function's first instructions to a trampoline, to fit in a jump. */

#include "markers/hook/patch.h"
#include "markers/hook/x86_64/decoder.h"

#include <string.h>

#define TOO_SHORT "it is too short to hold a jump"
#define UNMOVABLE "its first instructions cannot be moved"
#define UNDECODABLE "it contains an unknown instruction"

enum {
	OPCODE_PUSH = 0x68,
	OPCODE_RETURN = 0xc3,
	OPCODE_JUMP = 0xe9,
	OPCODE_ESCAPE = 0x0f,
	OPCODE_BRANCH = 0x80, /* after the escape, plus a condition */
	CONDITION_MASK = 0x0f,
	/* Turns the ModRM byte of an indirect call into that of a jump. */
	CALL_TO_JUMP = 0x10 ^ 0x20,
	FUNCTION_ALIGNMENT = 16,
};

struct emitter {
	uint8_t *bytes;
	size_t size;
	size_t capacity;
	uintptr_t address; /* at which the bytes will run */
	bool failed;
};

static void emit(struct emitter *out, const void *bytes, size_t size)
{
	out->failed |= size > out->capacity - out->size;
	if (out->failed)
		return;
	memcpy(out->bytes + out->size, bytes, size);
	out->size += size;
}

#define EMIT(out, ...)                                                         \
	emit(out, (uint8_t[]){ __VA_ARGS__ },                                  \
	     sizeof((uint8_t[]){ __VA_ARGS__ }))

/* `tail` is how many bytes of the instruction follow this field. */
static void emit_distance(struct emitter *out, uintptr_t target, size_t tail)
{
	uintptr_t next = out->address + out->size + sizeof(int32_t) + tail;
	int32_t distance = (int32_t)(target - next);

	out->failed |= next + (uintptr_t)(intptr_t)distance != target;
	emit(out, &distance, sizeof distance);
}

static void emit_jump(struct emitter *out, uintptr_t target)
{
	EMIT(out, OPCODE_JUMP);
	emit_distance(out, target, 0);
}

/* A moved call must return to the function, as only that has unwind tables. */
static void emit_return_address(struct emitter *out, uint64_t address)
{
	uint32_t low = (uint32_t)address, high = (uint32_t)(address >> 32);

	EMIT(out, OPCODE_PUSH);
	emit(out, &low, sizeof low);
	EMIT(out, 0xc7, 0x44, 0x24, 0x04); /* movl $high, 4(%rsp) */
	emit(out, &high, sizeof high);
}

static bool is(const struct x86_instruction *instruction, const char *mnemonic)
{
	return strcmp(instruction->mnemonic, mnemonic) == 0;
}

static void move_branch(struct emitter *out,
                        const struct x86_instruction *branch, uintptr_t next)
{
	uintptr_t target = next + (uintptr_t)branch->distance;
	unsigned row = branch->opcode & ~CONDITION_MASK;

	if (is(branch, "call") || is(branch, "jmp")) {
		emit_jump(out, target);
	} else if (row == 0x70 || row == OPCODE_BRANCH) {
		EMIT(out, OPCODE_ESCAPE,
		     OPCODE_BRANCH | (branch->opcode & CONDITION_MASK));
		emit_distance(out, target, 0);
	} else {
		out->failed = true; /* loop, jrcxz and xbegin */
	}
}

static void move_plain(struct emitter *out,
                       const struct x86_instruction *instruction,
                       const uint8_t *bytes, uintptr_t next)
{
	if (!instruction->is_relative) {
		emit(out, bytes, instruction->length);
		return;
	}

	size_t head = instruction->displacement_offset;
	size_t tail = instruction->length - head - sizeof(int32_t);
	emit(out, bytes, head);
	emit_distance(out, next + (uintptr_t)instruction->distance, tail);
	emit(out, bytes + head + sizeof(int32_t), tail);
}

static void move(struct emitter *out, const struct x86_instruction *instruction,
                 const struct code *code, size_t offset)
{
	size_t end = offset + instruction->length;
	uint8_t bytes[MAX_INSTRUCTION_LENGTH];

	memcpy(bytes, code->bytes + offset, instruction->length);
	if (is(instruction, "call")) {
		out->failed |= end < JUMP_SIZE || instruction->addresses_stack;
		emit_return_address(out, code->address + end);
		if (!instruction->is_direct_branch)
			bytes[instruction->modrm_offset] ^= CALL_TO_JUMP;
	}
	if (instruction->is_direct_branch)
		move_branch(out, instruction, code->address + end);
	else
		move_plain(out, instruction, bytes, code->address + end);
}

/* A short function may overwrite the NOP or INT3 padding that follows it. */
static bool is_padding(const struct code *code,
                       const struct x86_instruction *instruction)
{
	return code->address % FUNCTION_ALIGNMENT == 0 &&
	       (is(instruction, "nop") || is(instruction, "int3"));
}

static const char *move_entry(const struct code *code, uintptr_t trampoline,
                              struct entry_patch *patch)
{
	struct emitter out = { patch->trampoline, 0, sizeof patch->trampoline,
		               trampoline, false };
	struct x86_instruction instruction;
	size_t at = 0;

	for (; at < JUMP_SIZE; at += instruction.length) {
		bool decoded = decode(code->bytes + at, code->readable - at,
		                      &instruction);

		if (at >= code->size &&
		    !(decoded && is_padding(code, &instruction)))
			return TOO_SHORT;
		if (!decoded)
			return UNDECODABLE;
		move(&out, &instruction, code, at);
	}
	emit_jump(&out, code->address + at);
	patch->displaced = at;
	return out.failed ? UNMOVABLE : NULL;
}

/*
 * A branch ends with its distance, of one byte or four. Decoding is slow, so
 * this finds where the last bytes end that would lead into the entry if they
 * were such a distance.
 */
static size_t last_possible_branch(const struct code *code, size_t displaced)
{
	size_t end = code->size;

	for (; end > 0; end--) {
		int32_t far = INT32_MAX;

		if (end >= sizeof far)
			memcpy(&far, code->bytes + end - sizeof far,
			       sizeof far);
		if (end + (size_t)far < displaced ||
		    end + (size_t)(int8_t)code->bytes[end - 1] < displaced)
			break;
	}
	return end;
}

/* No branch may target the overwritten bytes, except a recursive call. */
static const char *check_branches(const struct code *code, size_t displaced)
{
	struct x86_instruction instruction;
	size_t end = last_possible_branch(code, displaced);

	for (size_t at = 0; at < end;) {
		if (!decode(code->bytes + at, code->size - at, &instruction))
			return UNDECODABLE;
		at += instruction.length;
		if (!instruction.is_direct_branch)
			continue;

		size_t target = at + (size_t)instruction.distance;
		if (target < displaced &&
		    (target > 0 || !is(&instruction, "call")))
			return "it branches back into its first instructions";
	}
	return NULL;
}

static bool plan_jump(uintptr_t entry, uintptr_t stub,
                      struct entry_patch *patch)
{
	struct emitter out = { patch->jump, 0, JUMP_SIZE, entry, false };

	emit_jump(&out, stub);
	return !out.failed;
}

const char *patching_prepare(void)
{
	return decoder_load();
}

const char *entry_patch_plan(const struct code *code, uintptr_t stub,
                             struct entry_patch *patch)
{
	const char *reason = decoder_load();

	*patch = (struct entry_patch){ 0 };
	if (reason)
		return reason;
	if (!plan_jump(code->address, stub, patch))
		return UNMOVABLE;
	reason = move_entry(code, stub + STUB_SIZE, patch);
	return reason ? reason : check_branches(code, patch->displaced);
}

/* Matches bytes by hand, so that most processes need not load Zydis. */
bool empty_patch_plan(uintptr_t entry, uintptr_t stub,
                      struct entry_patch *patch)
{
	static const uint8_t branch_target[] = { 0xf3, 0x0f, 0x1e, 0xfa };
	static const uint8_t padding_starts[] = { 0x66, 0x0f, 0xcc };
	const uint8_t *code = (const uint8_t *)entry;

	*patch = (struct entry_patch){ .trampoline = { OPCODE_RETURN } };
	if (memcmp(code, branch_target, sizeof branch_target) == 0)
		return code[sizeof branch_target] == OPCODE_RETURN &&
		       plan_jump(entry, stub, patch);
	return entry % FUNCTION_ALIGNMENT == 0 && code[0] == OPCODE_RETURN &&
	       memchr(padding_starts, code[1], sizeof padding_starts) &&
	       plan_jump(entry, stub, patch);
}
