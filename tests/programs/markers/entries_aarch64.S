/*
 * Functions that begin in awkward ways. Each returns 1; main adds them up, and
 * adds 1 for each register that GCC's -fipa-ra could rely on and that survived.
 */

.macro function name, lines:vararg
	.type	\name, %function
\name:
	.irp	line, \lines
	\line
	.endr
	.size	\name, . - \name
.endm

	.text
function entry_pages, "adrp x0, one", "ldr w0, [x0, :lo12:one]", "ret"
function entry_addresses, "adr x0, 1f", "ldrb w0, [x0]", "ret", "1: .long 1"
function entry_compares, "cbz x0, 1f", "brk 0", "1: mov w0, 1", "ret"
function entry_tests, "tbnz x0, 0, 1f", "mov w0, 1", "ret", "1: brk 0"
function entry_signs, "hint 25", "mov w0, 1", "hint 29", "ret"
function entry_jumps, "b one_more"
function literal, "ldr w0, 1f", "ret", "1: .long 1"
function loops, "1: add w0, w0, 1", "cbz w0, 1b", "ret"
function one_more, "mov w0, 1", "ret"

	.globl	main
main:
	stp	x19, x30, [sp, -16]!
	mov	w19, 0
	.irp	n, 9, 10, 11, 12, 13, 14, 15, 18
	mov	x\n, 1
	.endr
	.irp	n, 0, 16, 31
	movi	v\n\().4s, 1
	.endr
	.irp	name, entry_pages, entry_addresses, entry_compares, entry_tests, entry_signs, entry_jumps, literal, loops
	mov	x0, 0
	bl	\name
	add	w19, w19, w0
	.endr
	.irp	n, 9, 10, 11, 12, 13, 14, 15, 18
	add	w19, w19, w\n
	.endr
	.irp	n, 0, 16, 31
	mov	w0, v\n\().s[3]
	add	w19, w19, w0
	.endr
	mov	w0, w19
	ldp	x19, x30, [sp], 16
	ret

	.data
	.p2align 2
one:	.long	1

	.section .note.GNU-stack, "", %progbits
