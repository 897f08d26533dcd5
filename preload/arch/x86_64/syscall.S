/* raw_syscall() of sys/kernel.h. */

	.text
	.globl raw_syscall
	.hidden raw_syscall
	.type raw_syscall, @function
raw_syscall:
	.cfi_startproc
	mov %rdi, %rax
	mov %rsi, %rdi
	mov %rdx, %rsi
	mov %rcx, %rdx
	mov %r8, %r10
	mov %r9, %r8
	mov 8(%rsp), %r9
	syscall
	ret
	.cfi_endproc
	.size raw_syscall, . - raw_syscall

	.section .note.GNU-stack, "", @progbits
