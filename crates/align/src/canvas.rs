//! An image to draw rectangles and text on.

use std::convert::Infallible;

use akin3d_mesh::glam::Vec3;
use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_10X20};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};

/// Red, green and blue from 0 to 255.
pub type Colour = Vec3;

pub const WHITE: Colour = Vec3::splat(255.0);
pub const INK: Colour = Vec3::splat(50.0);
pub const LETTER_WIDTH: usize = FONT_10X20.character_size.width as usize;

pub struct Canvas {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    /// All white.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![[255; 3]; width * height] }
    }

    /// Does nothing outside the canvas.
    pub fn set(&mut self, x: usize, y: usize, colour: Colour) {
        if let Some(pixel) = self.pixels.get_mut(y * self.width + x).filter(|_| x < self.width) {
            *pixel = colour.to_array().map(|channel| channel as u8);
        }
    }

    pub fn fill(&mut self, [x, y]: [usize; 2], [width, height]: [usize; 2], colour: Colour) {
        for row in y..y + height {
            (x..x + width).for_each(|column| self.set(column, row, colour));
        }
    }

    /// Writes from a top left corner.
    pub fn write(&mut self, [x, y]: [usize; 2], text: &str) {
        let style = MonoTextStyle::new(&FONT_10X20, BinaryColor::On);
        let Ok(_) = Text::with_baseline(text, Point::new(x as i32, y as i32), style, Baseline::Top)
            .draw(self);
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size().width, self.size().height);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .add_text_chunk("Software".into(), "akin3d".into())
            .and_then(|()| encoder.write_header())
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()))
            .expect("a canvas has all its pixels, and writing to memory cannot fail");
        bytes
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(self.width as u32, (self.pixels.len() / self.width) as u32)
    }
}

impl DrawTarget for Canvas {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        pixels.into_iter().for_each(|Pixel(at, _)| self.set(at.x as usize, at.y as usize, INK));
        Ok(())
    }
}
