#ifndef PT_MARKERS_BASE_MACHINE_H
#define PT_MARKERS_BASE_MACHINE_H

/*
 * What differs between architectures. arch/ARCH/hook.S and hook/ARCH/ define
 * it.
 *
 * A hooked function's entry or PLT slot jumps to a stub, which passes its
 * struct site to hook_thunk. The thunk saves the registers and calls
 * hook_enter(). Then it either jumps to the function, or calls it with a copy
 * of the stack arguments and afterwards calls hook_leave().
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined __x86_64__
#define MACHINE EM_X86_64
#define PLT_RELOCATION R_X86_64_JUMP_SLOT
#define GOT_RELOCATION R_X86_64_GLOB_DAT
enum {
	/* Indexes into the registers that the thunk saves. */
	RESULT_REGISTER = 6,
	FRAME_POINTER = 9,
	RETURN_ADDRESS = 11,

	/* Arguments that a result in memory takes up. AArch64 uses x8. */
	RESULT_POINTERS = 1,
};
#elif defined __aarch64__
#define MACHINE EM_AARCH64
#define PLT_RELOCATION R_AARCH64_JUMP_SLOT
#define GOT_RELOCATION R_AARCH64_GLOB_DAT
enum {
	RESULT_REGISTER = 0,
	FRAME_POINTER = -2,
	RETURN_ADDRESS = -1,
	RESULT_POINTERS = 0,
};
#else
#error "hooks are written for x86-64 and AArch64"
#endif

enum {
	ROUTE_BY_JUMP = -1,
};

struct site;

struct route {
	void *function;
	intptr_t window; /* stack bytes to copy, or ROUTE_BY_JUMP */
};

void hook_thunk(void);
struct route hook_enter(const struct site *site, uintptr_t *registers,
                        char *stack_arguments);
void hook_leave(uintptr_t *registers, char *stack_arguments);

/* The thunk's personality routine. */
int hook_unwind(int version, int actions);

/* `area` has VECTOR_STATE_SIZE bytes, aligned to 64 and at first zeroed. */
void vectors_save(char *area);
void vectors_restore(const char *area);

/* Called once, before anything else here. */
void machine_start(void);

enum {
	FRAME_UNKNOWN = 1,
	FRAME_BY_POINTER, /* the frame ends at the frame pointer */
	MIN_FRAME_SIZE = 8,
};

/*
 * The size of the frame that a call returns to, read from its unwind table; or
 * FRAME_UNKNOWN or FRAME_BY_POINTER. Safe in a signal handler.
 */
size_t caller_frame_size(uintptr_t return_address);

/* The stack pointer that a jmp_buf would restore, or 0 if unknown. */
uintptr_t jump_buffer_stack(const void *buffer);

/* Reads a hardware counter with rdpmc. Returns false on other architectures. */
bool hardware_counter_read(uint32_t index, uint64_t *value);

#endif
