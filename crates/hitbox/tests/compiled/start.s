; The entry point, and a trampoline that keeps to GBDK's contract for banked calls: the bank is in E
; and the routine in HL, which finds its arguments at SP+6 and may answer in A, BC or DE.
	.globl _main

	.area _HEADER (ABS)
	.org 0x100
	jp start

	.area _CODE
start:
	ld sp, #0xE000
	jp _main

___sdcc_bcall_ehl::
	ldh a, (0x90)
	push af
	ld a, e
	ldh (0x90), a
	ld (0x2000), a
	ld de, #back
	push de
	jp (hl)
back:
	ld l, a
	pop af
	ldh (0x90), a
	ld (0x2000), a
	ld a, l
	ret
