; The little that C needs, so that no library is linked.
	.module start
_rROMB0 == 0x2000
_first_save == 0x0A000
_second_save == 0x1A000
current_bank = 0xFF90

	.area _HEADER (ABS)
	.org 0x50
timer_handler::
	push af
	push hl
	ld hl, #_ticks
	inc (hl)
	pop hl
	pop af
	reti

	.org 0x100
	jp start

	.org 0x150
start::
	ld sp, #0xE000
	ld hl, #0xC000
	xor a, a
1$:	ld (hl+), a
	bit 0, h
	jr z, 1$
	inc a
	ldh (current_bank), a
	call _main

_start_timer::
	ld a, #0x05
	ldh (0x07), a
	dec a
	ldh (0xFF), a
	reti

; Calls HL in bank E. As with GBDK, the callee finds its arguments at SP+6.
___sdcc_bcall_ehl::
	ldh a, (current_bank)
	push af
	ld a, e
	call switch_bank
	call ___sdcc_call_hl
	ld e, a
	pop af
	ldh (current_bank), a
	ld (_rROMB0), a
	ld a, e
	ret

switch_bank::
	ldh (current_bank), a
	ld (_rROMB0), a
	ret

___sdcc_call_hl::
	jp (hl)

	.area _CODE
	.area _DATA
_ticks::
	.ds 1
