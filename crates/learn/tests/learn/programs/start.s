; What every test program stands on: a cleared RAM, solid tiles, the LCD, and a DMA each VBlank.
        .module start
        .globl  _main

_objects == 0xC000

        .area   _HEADER (ABS)
        .org    0x40
        reti
        .org    0x100
        nop
        jp      start

        .org    0x150
start:  di
        ld      sp, #0xE000
1$:     ldh     a, (0x44)
        cp      #144
        jr      nz, 1$
        xor     a
        ldh     (0x40), a

        ld      hl, #0xC000
2$:     xor     a
        ld      (hl+), a
        bit     5, h
        jr      z, 2$

        ld      hl, #0x8000
3$:     ld      a, #0xFF
        ld      (hl+), a
        bit     2, h
        jr      z, 3$

        ld      hl, #dma
        ld      c, #0x80
4$:     ld      a, (hl+)
        ldh     (c), a
        inc     c
        bit     4, c
        jr      z, 4$

        ld      a, #0x82                ; the LCD and its objects
        ldh     (0x40), a
        ld      a, #1
        ldh     (0xFF), a
        ei
        jp      _main

dma:    ldh     (0x46), a
        ld      a, #40
1$:     dec     a
        jr      nz, 1$
        ret

        .area   _CODE

; void show(void): waits for VBlank, and copies the objects to OAM.
_show:: halt
        ld      a, #>_objects
        jp      0xFF80
