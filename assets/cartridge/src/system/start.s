; What has to happen before C can run, and the few routines that C cannot express.
        .module start
        .globl  _main

STACK_TOP = 0xE000
WORK_RAM = 0xC000
DMA_ROUTINE = 0xFF80
DMA_REGISTER = 0x46
DMA_WAIT_LOOPS = 40

_objects == WORK_RAM                    ; a DMA starts at a multiple of 256

        .area   _HEADER (ABS)

        .org    0x40                    ; VBlank only has to end a HALT
        reti

        .org    0x100                   ; makebin fills in the header that follows
        nop
        jp      start

        .org    0x150
start:
        di
        ld      sp, #STACK_TOP

        ld      hl, #WORK_RAM           ; C expects its variables to start at zero
1$:     xor     a
        ld      (hl+), a
        ld      a, h
        cp      #>STACK_TOP
        jr      nz, 1$

        ld      hl, #dma                ; during a DMA the CPU can only run from high RAM
        ld      de, #DMA_ROUTINE
2$:     ld      a, (hl+)
        ld      (de), a
        inc     e
        ld      a, l
        cp      #<dma_end
        jr      nz, 2$

        jp      _main

dma:
        ldh     (DMA_REGISTER), a
        ld      a, #DMA_WAIT_LOOPS
1$:     dec     a
        jr      nz, 1$
        ret
dma_end:

        .area   _CODE

; void copy_objects(void)
_copy_objects::
        ld      a, #>_objects
        jp      DMA_ROUTINE

; uint16_t pack_row(const char *pixel, int8_t step): in C, this made starting take two seconds.
_pack_row::
        ld      h, d
        ld      l, e
        ld      e, a                    ; DE is the step, sign-extended
        rla
        sbc     a, a
        ld      d, a
        .rept   8
        ld      a, (hl)
        add     hl, de
        rra
        rl      c
        rra
        rl      b
        .endm
        ret

; The compiler calls through a function pointer by way of this.
___sdcc_call_hl::
        jp      (hl)

        .area   _HOME
        .area   _DATA
