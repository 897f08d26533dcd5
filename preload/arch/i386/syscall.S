/* raw_syscall() of sys/kernel.h. */

	.text
	.globl raw_syscall
	.hidden raw_syscall
	.type raw_syscall, @function
raw_syscall:
	.cfi_startproc
	.irp register, ebp, edi, esi, ebx
	push %\register
	.cfi_adjust_cfa_offset 4
	.cfi_rel_offset %\register, 0
	.endr
	mov 20(%esp), %eax
	mov 24(%esp), %ebx
	mov 28(%esp), %ecx
	mov 32(%esp), %edx
	mov 36(%esp), %esi
	mov 40(%esp), %edi
	mov 44(%esp), %ebp
	int $0x80
	.irp register, ebx, esi, edi, ebp
	pop %\register
	.cfi_adjust_cfa_offset -4
	.cfi_restore %\register
	.endr
	ret
	.cfi_endproc
	.size raw_syscall, . - raw_syscall

	.section .note.GNU-stack, "", @progbits
