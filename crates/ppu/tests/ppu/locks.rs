//! When the CPU reaches VRAM and OAM.

use crate::rig::*;

const DOTS: [u64; 7] = [0, 4, 76, 80, 84, 252, 256];

fn at_each_dot(new: &dyn Fn() -> Rig, gets_through: impl Fn(&mut Rig, u64) -> bool) -> [u8; 7] {
    DOTS.map(|dot| {
        let mut rig = new();
        let now = rig.at(5, dot).now;
        gets_through(&mut rig, now).into()
    })
}

#[test]
fn vram_is_locked_for_reads_an_m_cycle_before_it_is_for_writes() {
    both_ways(|new| {
        let reads = at_each_dot(new, |rig, now| rig.ppu.read_vram(now, 0x8000) == 0);
        assert_eq!(reads, [1, 1, 1, 0, 0, 0, 1]);
        let writes = at_each_dot(new, |rig, now| {
            rig.ppu.write_vram(now, 0x8000, 9);
            rig.ppu.vram()[0] == 9
        });
        assert_eq!(writes, [1, 1, 1, 1, 0, 0, 1]);
    });
}

#[test]
fn oam_lets_writes_through_at_both_ends_of_the_scan() {
    both_ways(|new| {
        let reads = at_each_dot(new, |rig, now| rig.ppu.read_oam(now, 50) == 0);
        assert_eq!(reads, [0, 0, 0, 0, 0, 0, 1]);
        let writes = at_each_dot(new, |rig, now| {
            rig.ppu.write_oam(now, 50, 9);
            rig.ppu.oam()[50] == 9
        });
        assert_eq!(writes, [1, 0, 0, 1, 0, 0, 1]);
    });
}
