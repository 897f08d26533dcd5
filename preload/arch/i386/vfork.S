/* The hook that wrap/vfork.h describes. */

	.text
	.globl vfork
	.type vfork, @function
vfork:
	.cfi_startproc
	mov (%esp), %eax
	sub $12, %esp			/* an argument, the result, alignment */
	.cfi_adjust_cfa_offset 12
	mov %eax, (%esp)
	call vfork_enter
	test %eax, %eax
	jz .Luntraced
	.cfi_remember_state

	call *%eax
	/* By the parent's turn, the child has overwritten this frame. */
	mov %eax, (%esp)
	mov %eax, 4(%esp)
	call vfork_leave
	mov %eax, 12(%esp)
	mov 4(%esp), %eax
	add $12, %esp
	.cfi_adjust_cfa_offset -12
	ret

.Luntraced:
	.cfi_restore_state
	call vfork_address
	add $12, %esp
	.cfi_adjust_cfa_offset -12
	jmp *%eax
	.cfi_endproc
	.size vfork, . - vfork

	.section .note.GNU-stack, "", @progbits
