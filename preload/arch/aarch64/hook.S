/* The thunk that markers/base/machine.h describes, and the saving of vectors. */

#define FRAME_SIZE 160 /* x29, x30, x0 to x15, x18 */
#define SAVED 16

/* With GCC's -fipa-ra a caller relies on any register but x16 and x17. */
.macro for_each_register pair, single
	\pair	x0, x1, [x29, #SAVED]
	\pair	x2, x3, [x29, #SAVED + 16]
	\pair	x4, x5, [x29, #SAVED + 32]
	\pair	x6, x7, [x29, #SAVED + 48]
	\pair	x8, x9, [x29, #SAVED + 64]
	\pair	x10, x11, [x29, #SAVED + 80]
	\pair	x12, x13, [x29, #SAVED + 96]
	\pair	x14, x15, [x29, #SAVED + 112]
	\single	x18, [x29, #SAVED + 128]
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

	.arch_extension sve

/* The area holds FPSR, and after 16 bytes the vectors and SVE's predicates. */
.macro move_vectors move
	add	x0, x0, #16
	adrp	x1, has_sve
	ldrb	w1, [x1, #:lo12:has_sve]
	cbnz	w1, 1f
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\move	q\n, [x0, #16 * \n]
	.endr
	ret
1:	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	\move	p\n, [x0, #\n, mul vl]
	.endr
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\move	z\n, [x0, #\n + 2, mul vl]
	.endr
	ret
.endm

function vectors_save
	mrs	x1, fpsr
	str	x1, [x0]
	move_vectors str
end vectors_save

function vectors_restore
	ldr	x1, [x0]
	msr	fpsr, x1
	move_vectors ldr
end vectors_restore

	.section .note.GNU-stack, "", %progbits
