/* The console's registers and memory, under the names that Pan Docs gives them. */
#pragma once

#include <stdint.h>

#define REGISTER(address) (*(volatile uint8_t *)(address))

#define JOYP REGISTER(0xFF00)
#define IF REGISTER(0xFF0F)
#define NR30 REGISTER(0xFF1A)
#define NR50 REGISTER(0xFF24)
#define NR51 REGISTER(0xFF25)
#define NR52 REGISTER(0xFF26)
#define LCDC REGISTER(0xFF40)
#define STAT REGISTER(0xFF41)
#define SCY REGISTER(0xFF42)
#define SCX REGISTER(0xFF43)
#define BGP REGISTER(0xFF47)
#define OBP0 REGISTER(0xFF48)
#define OBP1 REGISTER(0xFF49)
#define IE REGISTER(0xFFFF)

#define CHANNEL_REGISTERS ((volatile uint8_t *)0xFF10)
#define WAVE_RAM ((volatile uint8_t *)0xFF30)
#define TILE_DATA ((uint16_t *)0x8000)
#define TILE_MAP ((volatile uint8_t *)0x9800)

#define LCDC_ON 0x80
#define LCDC_TALL_OBJECTS 0x04
#define LCDC_OBJECTS 0x02
#define LCDC_BACKGROUND 0x01
#define STAT_BUSY 0x02
#define INTERRUPT_VBLANK 0x01

/* Video memory is free in HBlank and for 20 cycles after it: enough for one access. */
uint8_t read_video(const volatile uint8_t *address);
void write_video(uint8_t byte, volatile uint8_t *address);
