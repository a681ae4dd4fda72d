//! Screenshots and recordings, decoded as a viewer would.

use std::io::Cursor;

pub type Rgb = [u8; 3];

#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<Rgb>,
}

/// One frame of an animation, and how many seconds it stays.
pub type Shown = (Picture, f64);

impl Picture {
    pub fn from_png(bytes: &[u8]) -> Self {
        png_frames(bytes).remove(0).0
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    pub fn at(&self, x: usize, y: usize) -> Rgb {
        self.pixels[y * self.width + x]
    }

    fn blank(width: usize, height: usize) -> Self {
        let pixels = vec![[1, 2, 3]; width * height];
        Self { width, pixels }
    }

    /// Lays a patch on top. Where it has an alpha of zero, what is below stays.
    fn cover(&mut self, [left, top, width]: [usize; 3], bytes: &[u8], channels: usize) {
        for (index, pixel) in bytes.chunks(channels).enumerate() {
            if pixel.get(3) != Some(&0) {
                let at = (top + index / width) * self.width + left + index % width;
                self.pixels[at].copy_from_slice(&pixel[..3]);
            }
        }
    }
}

pub fn png_frames(bytes: &[u8]) -> Vec<Shown> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let info = reader.info();
    let mut canvas = Picture::blank(info.width as usize, info.height as usize);
    let count = info
        .animation_control
        .map_or(1, |control| control.num_frames);
    let mut buffer = vec![0; reader.output_buffer_size().unwrap()];
    let next = |_| {
        let frame = reader.next_frame(&mut buffer).unwrap();
        let control = reader.info().frame_control.unwrap_or_default();
        let place = [control.x_offset, control.y_offset, frame.width].map(|n| n as usize);
        canvas.cover(
            place,
            &buffer[..frame.buffer_size()],
            frame.color_type.samples(),
        );
        let seconds = f64::from(control.delay_num) / f64::from(control.delay_den);
        (canvas.clone(), seconds)
    };
    (0..count).map(next).collect()
}

pub fn gif_frames(bytes: &[u8]) -> Vec<Shown> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(bytes).unwrap();
    let mut canvas = Picture::blank(decoder.width().into(), decoder.height().into());
    let frames = decoder.into_iter().map(Result::unwrap).map(|frame| {
        let place = [frame.left, frame.top, frame.width].map(usize::from);
        canvas.cover(place, &frame.buffer, 4);
        (canvas.clone(), f64::from(frame.delay) / 100.0)
    });
    frames.collect()
}
