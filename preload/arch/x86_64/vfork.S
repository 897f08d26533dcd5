/* The hook that wrap/vfork.h describes. */

	.text
	.globl vfork
	.type vfork, @function
vfork:
	.cfi_startproc
	endbr64
	mov (%rsp), %rdi
	push %rax			/* aligns the stack */
	.cfi_adjust_cfa_offset 8
	call vfork_enter
	test %rax, %rax
	jz .Luntraced
	.cfi_remember_state

	call *%rax
	/* By the parent's turn, the child has overwritten this frame. */
	mov %rax, (%rsp)
	mov %eax, %edi
	call vfork_leave
	mov %rax, 8(%rsp)
	pop %rax
	.cfi_adjust_cfa_offset -8
	ret

.Luntraced:
	.cfi_restore_state
	call vfork_address
	pop %rdx
	.cfi_adjust_cfa_offset -8
	jmp *%rax
	.cfi_endproc
	.size vfork, . - vfork

	.section .note.GNU-stack, "", @progbits
