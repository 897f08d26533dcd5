/* Functions that begin in awkward ways. Each returns 1; main adds them up. */

.macro function name, lines:vararg
	.type	\name, @function
\name:
	.irp	line, \lines
	\line
	.endr
	.size	\name, . - \name
.endm

	.text
function entry_loads, "mov one(%rip), %eax", "ret"
function entry_compares, "cmpl $1, one(%rip)", "sete %al", "movzbl %al, %eax", "ret"
function entry_branches, "xor %eax, %eax", "je 1f", "ud2", "1: inc %eax", "ret"
function entry_calls, "push %rax", "call one_more", "pop %rdx", "ret"
function entry_calls_pointer, "push %rax", "call *pointer(%rip)", "pop %rdx", "ret"
function too_short, "push $1", "pop %rax", "ret"
function loops, "xor %eax, %eax", "1: inc %eax", "cmp $1, %eax", "jb 1b", "ret"
function one_more, "mov $1, %eax", "ret"
	.p2align 4
function entry_jumps, "jmp one_more"
	.p2align 4

	.globl	main
main:
	push	%rbx
	xor	%ebx, %ebx
	.irp	name, entry_loads, entry_compares, entry_branches, entry_calls, entry_calls_pointer, entry_jumps, too_short, loops
	call	\name
	add	%eax, %ebx
	.endr
	mov	%ebx, %eax
	pop	%rbx
	ret

	.data
one:	.long	1
pointer: .quad	one_more

	.section .note.GNU-stack, "", @progbits
