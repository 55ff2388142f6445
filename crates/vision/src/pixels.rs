//! What the image tower is shown: a small square of colours.

use std::io::{BufRead, Seek};

use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, Rgb, RgbImage};

/// Enough for a photo of 200 million pixels.
const MAX_DECODED_BYTES: u64 = 640 << 20;

/// Why an image could not be read.
#[derive(Debug, thiserror::Error)]
pub enum UnreadableImage {
    /// It is in another format.
    #[error("it is not a JPEG, PNG or WebP image; save it as one of those")]
    Format,
    /// It has too many pixels.
    #[error("the image would take more than {} MiB of memory; scale it down", MAX_DECODED_BYTES >> 20)]
    TooLarge,
    /// It is damaged.
    #[error("the image is damaged or cut short ({0}); save it again")]
    Damaged(String),
}

impl From<ImageError> for UnreadableImage {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooLarge,
            ImageError::Unsupported(_) => Self::Format,
            _ => Self::Damaged(error.to_string()),
        }
    }
}

/// A square picture on a white ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Red, green and blue from 0 to 1, row by row from the top.
    pub(crate) pixels: Vec<[f32; 3]>,
}

impl Image {
    /// The side, in pixels, that the model was trained on.
    pub const SIDE: usize = 224;

    /// A photo or drawing, turned as its EXIF data says, with white behind it and around it.
    pub fn decode(file: impl BufRead + Seek) -> Result<Self, UnreadableImage> {
        let mut reader = ImageReader::new(file).with_guessed_format().map_err(ImageError::from)?;
        let mut limits = Limits::no_limits();
        limits.max_alloc = Some(MAX_DECODED_BYTES);
        reader.limits(limits.clone());
        let mut decoder = reader.into_decoder()?;
        limits.reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut small = DynamicImage::from(shrunk(on_white(DynamicImage::from_decoder(decoder)?)));
        small.apply_orientation(orientation);

        let side = small.width().max(small.height());
        let mut square = RgbImage::from_pixel(side, side, Rgb([255; 3]));
        let [x, y] = [small.width(), small.height()].map(|length| i64::from(side - length) / 2);
        imageops::replace(&mut square, &small.into_rgb8(), x, y);
        let side = Self::SIDE as u32;
        let square = imageops::resize(&square, side, side, FilterType::CatmullRom);
        let pixels = square.pixels().map(|pixel| pixel.0.map(|level| f32::from(level) / 255.0));
        Ok(Self { pixels: pixels.collect() })
    }
}

/// Before any scaling, which would mix in the colours of transparent pixels.
fn on_white(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image[(x, y)].0.map(u32::from);
        Rgb([red, green, blue].map(|level| (255 - (255 - level) * alpha / 255) as u8))
    })
}

/// A box filter takes a large photo most of the way, many times faster than the bicubic one.
fn shrunk(image: RgbImage) -> RgbImage {
    let (width, height) = image.dimensions();
    let factor = width.max(height) / (3 * Image::SIDE as u32);
    if factor < 2 {
        return image;
    }
    imageops::thumbnail(&image, width.div_ceil(factor), height.div_ceil(factor))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::codecs::jpeg::JpegEncoder;
    use image::{ImageEncoder, ImageFormat, Rgba, RgbaImage};

    use super::*;

    /// Whether the top, left, right and bottom of the picture are dark.
    fn dark_sides(file: &[u8]) -> [bool; 4] {
        let image = Image::decode(Cursor::new(file)).unwrap();
        [(112, 20), (20, 112), (204, 112), (112, 204)]
            .map(|(x, y)| image.pixels[y * 224 + x][0] < 0.5)
    }

    fn half_transparent(format: ImageFormat) -> Vec<u8> {
        let image =
            RgbaImage::from_fn(60, 20, |x, _| Rgba([0, 0, 0, if x < 30 { 255 } else { 0 }]));
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    #[test]
    fn transparency_and_padding_are_white() {
        for format in [ImageFormat::Png, ImageFormat::WebP] {
            assert_eq!(dark_sides(&half_transparent(format)), [false, true, false, false]);
        }
    }

    #[test]
    fn a_phones_rotation_is_applied() {
        let photo = RgbImage::from_fn(1400, 200, |x, _| Rgb([if x < 700 { 0 } else { 255 }; 3]));
        let mut file = Vec::new();
        let mut encoder = JpegEncoder::new(&mut file);
        // One tag, Orientation, with the value 6: turn clockwise.
        let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
        photo.write_with_encoder(encoder).unwrap();
        assert_eq!(dark_sides(&file), [true, false, false, false]);
    }

    #[test]
    fn a_file_that_cannot_be_read_gives_the_cause() {
        let error = |file: &[u8]| Image::decode(Cursor::new(file)).unwrap_err();
        assert!(matches!(error(b"GIF89a"), UnreadableImage::Format));
        assert!(matches!(error(b""), UnreadableImage::Format));
        let mut png = half_transparent(ImageFormat::Png);
        assert!(matches!(error(&png[..60]), UnreadableImage::Damaged(_)));
        png[16..24].copy_from_slice([50_000_u32.to_be_bytes(); 2].as_flattened());
        let checksum = crc32fast::hash(&png[12..29]);
        png[29..33].copy_from_slice(&checksum.to_be_bytes());
        assert!(matches!(error(&png), UnreadableImage::TooLarge));
    }
}
