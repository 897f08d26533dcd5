/* The thunk that markers/base/machine.h describes, and the saving of vectors. */

#define FRAME_SIZE 96 /* x29, x30, x0 to x8 */
#define SAVED 16

/* Calls come through the PLT, so the standard convention holds. */
.macro for_each_register pair, single
	\pair	x0, x1, [x29, #SAVED]
	\pair	x2, x3, [x29, #SAVED + 16]
	\pair	x4, x5, [x29, #SAVED + 32]
	\pair	x6, x7, [x29, #SAVED + 48]
	\single	x8, [x29, #SAVED + 64]
.endm

.macro pop_frame
	mov	sp, x29
	ldp	x29, x30, [sp], #FRAME_SIZE
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
.endm

.macro function name
	.globl	\name
	.hidden	\name
	.type	\name, %function
	.p2align 4
\name:
	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size	\name, . - \name
.endm

	.text

/* The stub has put its site in x16. */
function hook_thunk
	.cfi_personality 0x1b, hook_unwind
	stp	x29, x30, [sp, #-FRAME_SIZE]!
	.cfi_def_cfa_offset FRAME_SIZE
	.cfi_offset x29, -FRAME_SIZE
	.cfi_offset x30, -FRAME_SIZE + 8
	mov	x29, sp
	.cfi_def_cfa_register x29
	for_each_register stp, str

	mov	x0, x16
	add	x1, x29, #SAVED
	add	x2, x29, #FRAME_SIZE
	bl	hook_enter
	mov	x16, x0
	tbnz	x1, #63, .Ljump

	/* The window is a multiple of 16 bytes, and is pushed from its end. */
	add	x2, x29, #FRAME_SIZE
	add	x2, x2, x1
	cbz	x1, 2f
1:	ldp	x3, x4, [x2, #-16]!
	stp	x3, x4, [sp, #-16]!
	subs	x1, x1, #16
	b.ne	1b
2:	for_each_register ldp, ldr
	blr	x16

	for_each_register stp, str
	add	x0, x29, #SAVED
	add	x1, x29, #FRAME_SIZE
	bl	hook_leave
	for_each_register ldp, ldr
	.cfi_remember_state
	pop_frame
	ret

.Ljump:
	.cfi_restore_state
	for_each_register ldp, ldr
	pop_frame
	br	x16
end hook_thunk

/* Those that carry arguments and results. Callees keep the rest as they must. */
.macro move_vectors move
	\move	q0, q1, [x0]
	\move	q2, q3, [x0, #32]
	\move	q4, q5, [x0, #64]
	\move	q6, q7, [x0, #96]
	ret
.endm

function vectors_save
	move_vectors stp
end vectors_save

function vectors_restore
	move_vectors ldp
end vectors_restore

	.section .note.GNU-stack, "", %progbits
