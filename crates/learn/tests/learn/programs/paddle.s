; A paddle whose y is only a constant, against a ball in 8.8 fixed point. Each axis is one
; subtraction and one unsigned comparison, and the paddle's width is a byte that changes.
        .module paddle
        .globl  _objects, _show

        .area   _DATA
ball_x: .ds     2
ball_y: .ds     2
ticks:  .ds     1
bounces: .ds    1
paddle_x: .ds   1
width:  .ds     1

        .area   _CODE
_main:: ld      hl, #ticks
        inc     (hl)
        ld      a, #12                  ; 12 or 20 wide, by turns
        bit     6, (hl)
        jr      z, 1$
        ld      a, #20
1$:     ld      (width), a

        ld      hl, #paddle_x
        ld      a, (hl)
        inc     a
        and     #0x7F
        ld      (hl), a
        ld      hl, #ball_x
        call    advance
        call    advance

        ld      a, (ball_y + 1)
        sub     #60                     ; the ball is drawn 16 lower than this, the paddle at 80
        cp      #30
        jr      nc, draw
        ld      a, (width)
        ld      c, a
        ld      a, (paddle_x)
        ld      b, a
        ld      a, (ball_x + 1)
        sub     b
        add     a, #3
        cp      c
        jr      nc, draw
        ld      a, (ball_y + 1)
        sub     #60
        cp      #9
        jr      nc, draw
        ld      hl, #bounces
        inc     (hl)

draw:   ld      hl, #_objects
        ld      a, #80
        ld      (hl+), a
        ld      a, (paddle_x)
        add     a, #8
        ld      (hl+), a
        ld      (hl), #2
        ld      l, #8
        ld      a, (ball_y + 1)
        add     a, #16
        ld      (hl+), a
        ld      a, (ball_x + 1)
        add     a, #8
        ld      (hl+), a
        ld      (hl), #4
        call    _show
        jr      _main

; Adds about one and a half to the number at HL, and steps over it.
advance:
        ld      a, l
        add     a, a
        add     a, a
        add     a, a
        add     a, a
        add     a, #0x73
        add     a, (hl)
        ld      (hl+), a
        ld      a, (hl)
        adc     a, #1
        and     #0x7F
        ld      (hl+), a
        ret
