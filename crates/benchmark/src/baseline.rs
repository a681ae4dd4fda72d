//! The least that a libretro front end can do: the core draws every frame and makes all its audio,
//! and both are dropped.
#![expect(unsafe_code, reason = "the baseline is a C library")]

use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use libloading::Library;

use crate::START_HELD;

// From libretro.h.
const GET_CAN_DUPE: c_uint = 3;
const SET_PIXEL_FORMAT: c_uint = 10;
const GET_VARIABLE: c_uint = 15;
const DEVICE_JOYPAD: c_uint = 1;
const JOYPAD_START: c_uint = 3;

#[repr(C)]
struct Variable {
    key: *const c_char,
    value: *const c_char,
}

#[repr(C)]
struct GameInfo {
    path: *const c_char,
    data: *const u8,
    size: usize,
    meta: *const c_char,
}

// The callbacks are given no context, so what they share with `run` is global.
static START_IS_HELD: AtomicBool = AtomicBool::new(false);
static FORCED_TO_DMG: AtomicBool = AtomicBool::new(false);

/// Where Debian's libretro-gambatte puts the core.
pub fn debian_core() -> PathBuf {
    let architecture = std::env::consts::ARCH;
    format!("/usr/lib/{architecture}-linux-gnu/libretro/gambatte_libretro.so").into()
}

/// Runs `frames` frames of a ROM in the core.
pub fn run(core: &Path, rom: &Path, frames: u32) -> Result<()> {
    let data = std::fs::read(rom).with_context(|| format!("cannot read {}", rom.display()))?;
    let path = CString::new(rom.as_os_str().as_encoded_bytes())?;
    let game = GameInfo {
        path: path.as_ptr(),
        data: data.as_ptr(),
        size: data.len(),
        meta: std::ptr::null(),
    };

    // SAFETY: the file is trusted to be a libretro core. The signatures and the order of the calls
    // are those of libretro.h, and `game` outlives them all.
    unsafe {
        let core = Library::new(std::path::absolute(core)?)?;
        let callbacks = [
            ("retro_set_environment", environment as *const c_void),
            ("retro_set_video_refresh", video as _),
            ("retro_set_audio_sample_batch", audio as _),
            ("retro_set_input_poll", poll as _),
            ("retro_set_input_state", input as _),
        ];
        for (setter, callback) in callbacks {
            core.get::<unsafe extern "C" fn(*const c_void)>(setter.as_bytes())?(callback);
        }
        core.get::<unsafe extern "C" fn()>(b"retro_init")?();
        let load = core.get::<unsafe extern "C" fn(&GameInfo) -> bool>(b"retro_load_game")?;
        ensure!(load(&game), "the core refused {}", rom.display());
        ensure!(
            FORCED_TO_DMG.load(Relaxed),
            "the core never asked for gambatte_gb_hwmode, so it may not be running as a DMG"
        );

        let run_frame = core.get::<unsafe extern "C" fn()>(b"retro_run")?;
        for frame in 0..frames {
            START_IS_HELD.store(START_HELD.contains(&frame), Relaxed);
            run_frame();
        }
    }
    Ok(())
}

unsafe extern "C" fn environment(command: c_uint, data: *mut c_void) -> bool {
    match command {
        // SAFETY: this command comes with a bool to fill in.
        GET_CAN_DUPE => unsafe { data.cast::<bool>().write(true) },
        SET_PIXEL_FORMAT => {}
        // SAFETY: this command comes with a variable whose key is a C string.
        GET_VARIABLE => unsafe {
            let variable = &mut *data.cast::<Variable>();
            if CStr::from_ptr(variable.key) != c"gambatte_gb_hwmode" {
                return false;
            }
            variable.value = c"GB".as_ptr();
            FORCED_TO_DMG.store(true, Relaxed);
        },
        _ => return false,
    }
    true
}

extern "C" fn video(_pixels: *const c_void, _width: c_uint, _height: c_uint, _pitch: usize) {}

extern "C" fn audio(_samples: *const i16, frames: usize) -> usize {
    frames
}

extern "C" fn poll() {}

extern "C" fn input(port: c_uint, device: c_uint, _index: c_uint, button: c_uint) -> i16 {
    let is_start = (port, device, button) == (0, DEVICE_JOYPAD, JOYPAD_START);
    (is_start && START_IS_HELD.load(Relaxed)).into()
}
