/* The hook that wrap/vfork.h describes. */

	.text
	.globl vfork
	.type vfork, %function
vfork:
	.cfi_startproc
	hint #34			/* bti c */
	str x30, [sp, #-16]!
	.cfi_adjust_cfa_offset 16
	.cfi_rel_offset x30, 0
	mov x0, x30
	bl vfork_enter
	cbz x0, .Luntraced

	blr x0
	/* By the parent's turn, the child has overwritten this frame. */
	str x0, [sp, #8]
	bl vfork_leave
	mov x30, x0
	ldr x0, [sp, #8]
	.cfi_remember_state
	add sp, sp, #16
	.cfi_adjust_cfa_offset -16
	.cfi_restore x30
	ret

.Luntraced:
	.cfi_restore_state
	bl vfork_address
	mov x16, x0
	ldr x30, [sp], #16
	.cfi_adjust_cfa_offset -16
	.cfi_restore x30
	br x16
	.cfi_endproc
	.size vfork, . - vfork

	.section .note.GNU-stack, "", %progbits
