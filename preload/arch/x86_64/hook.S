/* The thunk that markers/base/machine.h describes, and the saving of vectors. */

#define SAVED_SIZE 72
#define SITE 8(%rbp)
#define ARGUMENTS 24
#define SMALL_WINDOW 128 /* copied before `rep movsb` would have started */

/* All that a call may clobber: GCC's -fipa-ra keeps values in any of them. */
.macro for_each_register move
	\move %rdi, 0
	\move %rsi, 8
	\move %rdx, 16
	\move %rcx, 24
	\move %r8, 32
	\move %r9, 40
	\move %rax, 48
	\move %r10, 56
	\move %r11, 64
.endm

.macro save register, offset
	mov	\register, \offset-SAVED_SIZE(%rbp)
.endm

.macro restore register, offset
	mov	\offset-SAVED_SIZE(%rbp), \register
.endm

.macro function name
	.globl	\name
	.hidden	\name
	.type	\name, @function
	.p2align 4
\name:
	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size	\name, . - \name
.endm

	.text

/* The stub has pushed its site, below the return address. */
function hook_thunk
	.cfi_personality 0x1b, hook_unwind
	.cfi_def_cfa_offset 16
	push	%rbp
	.cfi_def_cfa_offset 24
	.cfi_offset %rbp, -24
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	sub	$SAVED_SIZE, %rsp
	and	$-16, %rsp
	for_each_register save

	mov	SITE, %rdi
	lea	-SAVED_SIZE(%rbp), %rsi
	lea	ARGUMENTS(%rbp), %rdx
	call	hook_enter
	mov	%rax, SITE
	test	%rdx, %rdx
	js	.Ljump

	/* The copy is aligned as the arguments were, up to 64 bytes. */
	lea	ARGUMENTS(%rbp), %rsi
	lea	ARGUMENTS+SAVED_SIZE+63(%rdx), %rax
	and	$-64, %rax
	mov	%rsi, %rdi
	sub	%rax, %rdi
	mov	%rdi, %rsp
	mov	%rdx, %rcx
	cmp	$SMALL_WINDOW, %rcx
	jbe	2f
	rep movsb
	jmp	3f
1:	mov	(%rsi,%rcx), %rax
	mov	%rax, (%rdi,%rcx)
2:	sub	$8, %rcx
	jns	1b
3:	for_each_register restore
	call	*SITE

	for_each_register save
	and	$-16, %rsp
	lea	-SAVED_SIZE(%rbp), %rdi
	lea	ARGUMENTS(%rbp), %rsi
	call	hook_leave
	for_each_register restore
	.cfi_remember_state
	leave
	.cfi_def_cfa %rsp, 16
	.cfi_restore %rbp
	add	$8, %rsp
	.cfi_def_cfa_offset 8
	ret

.Ljump:
	.cfi_restore_state
	for_each_register restore
	leave
	.cfi_def_cfa %rsp, 16
	.cfi_restore %rbp
	add	$8, %rsp
	.cfi_def_cfa_offset 8
	jmp	*-8(%rsp) /* signals spare the red zone */
end hook_thunk

/* x87, SSE, AVX and AVX-512: what libc may touch, in under 3 KiB. */
.macro move_vectors modern, ancient
	cmpb	$0, has_xsave(%rip)
	je	1f
	mov	$0xe7, %eax
	xor	%edx, %edx
	\modern	(%rdi)
	ret
1:	\ancient (%rdi)
	ret
.endm

function vectors_save
	move_vectors xsave64, fxsave64
end vectors_save

function vectors_restore
	move_vectors xrstor64, fxrstor64
end vectors_restore

	.section .note.GNU-stack, "", %progbits
