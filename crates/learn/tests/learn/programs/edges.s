; Positions live in the copy of OAM itself. Each thing caches its four edges in a table, and one
; routine compares two rows of it in the next tick.
        .module edges
        .globl  _objects, _show

        .area   _DATA
ship:   .ds     4                       ; top, bottom, left, right
mine:   .ds     4
health: .ds     1

        .area   _CODE
_main:: ld      hl, #_objects
        ld      (hl), #120
        ld      l, #8
        ld      (hl), #40

tick:   ld      de, #ship
        ld      hl, #mine
        call    overlap
        jr      nc, 1$
        ld      hl, #health
        dec     (hl)

1$:     ld      hl, #_objects + 1
        ld      a, #1
        call    move
        ld      de, #ship
        ld      bc, #0x0106
        call    cache
        ld      hl, #_objects + 9
        ld      a, #-1
        call    move
        ld      de, #mine
        ld      bc, #0x0205
        call    cache
        call    _show
        jr      tick

; Adds A to the x at HL, within 16 to 143, and leaves HL on the y.
move:   add     a, (hl)
        sub     #16
        and     #0x7F
        add     a, #16
        ld      (hl-), a
        ret

; Writes the y and x at HL to DE, each plus B and plus C.
cache:  call    1$
1$:     ld      a, (hl)
        add     a, b
        ld      (de), a
        inc     de
        ld      a, (hl+)
        add     a, c
        ld      (de), a
        inc     de
        ret

; Sets the carry if the rows at DE and HL overlap by more than an edge.
overlap:
        call    1$
        ret     nc
1$:     ld      b, (hl)
        inc     hl
        ld      a, (de)
        inc     de
        cp      (hl)
        inc     hl
        ret     nc
        ld      a, (de)
        inc     de
        ld      c, a
        ld      a, b
        cp      c
        ret
