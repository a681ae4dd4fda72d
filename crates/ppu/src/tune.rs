#![allow(missing_docs)]
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
pub static T: [AtomicI64; 64] = [const { AtomicI64::new(0) }; 64];
#[inline(always)]
pub fn t(i: usize, d: i64) -> i64 {
    d + T[i].load(Relaxed)
}
#[inline(always)]
pub fn u(i: usize, d: i64) -> u64 {
    t(i, d) as u64
}
