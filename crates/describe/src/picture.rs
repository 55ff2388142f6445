//! A shaded picture of a mesh, for people to look at.

use std::f32::consts::PI;

use akin3d_mesh::glam::{DMat3, DVec3, Mat3A, Vec2, Vec3, Vec3A, dvec3, vec3, vec3a};
use akin3d_mesh::{Mesh, Moments, principal_axes};

use crate::raster::{Canvas, Pixel};

const MAX_SIDE: usize = 2048;
/// Samples along each side of a pixel.
pub const SAMPLES: usize = 2;
/// The share of the picture's side that the model spans.
const FILL: f32 = 0.92;
/// From the model to the eye: in front, to the right and above.
const EYE: DVec3 = dvec3(0.52, -0.72, 0.46);
/// Mid-tones, which show on a light page and on a dark one.
const SHADOW: Vec3 = vec3(28.0, 48.0, 82.0);
const HIGHLIGHT: Vec3 = vec3(178.0, 208.0, 240.0);

/// A square picture on a transparent background.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The width and the height in pixels.
    pub side: usize,
    /// Red, green, blue and alpha (not premultiplied), row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.side as u32, self.side as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()))
            .expect("a picture has side² pixels, and writing to memory cannot fail");
        bytes
    }
}

/// A three-quarter view of `mesh` with z up, unless that would show a flat model from its edge or
/// a long one from its end. `side` is held between 1 and 2,048. A mesh without area gives a blank.
pub fn picture(mesh: &Mesh, side: usize) -> Picture {
    let side = side.clamp(1, MAX_SIDE);
    let mut pixels = vec![[0; 4]; side * side];
    if let Some(moments) = Moments::of(mesh) {
        let view = View::of(mesh, camera(&moments), side * SAMPLES, brightness);
        for (index, pixel) in pixels.iter_mut().enumerate() {
            *pixel = view.colour(index % side, side - 1 - index / side);
        }
    }
    Picture { side, pixels }
}

/// Takes the model's axes to right, up and towards the eye, at a root-mean-square radius of 1.
fn camera(moments: &Moments) -> DMat3 {
    let towards = EYE.normalize();
    let right = DVec3::Z.cross(towards).normalize();
    let (variances, axes) = principal_axes(moments.covariance);
    let upright = DMat3::from_cols(right, towards.cross(right), towards).transpose()
        / variances.element_sum().sqrt();
    let edge_on = variances.z < 0.1 * variances.y && towards.dot(axes.z_axis).abs() < 0.35;
    let end_on = variances.y < 0.1 * variances.x && towards.dot(axes.x_axis).abs() > 0.8;
    if edge_on || end_on {
        // A cross product, since a reflected frame would show the model's mirror image.
        upright
            * DMat3::from_cols(axes.x_axis, axes.y_axis, axes.x_axis.cross(axes.y_axis)).transpose()
    } else {
        upright
    }
}

/// The brightness of a face, whichever way it is wound: a key light, a fill light and the sky.
fn brightness(normal: Vec3A) -> f32 {
    let normal = normal * normal.z.signum();
    let lit = |light: Vec3A| normal.dot(light).max(0.0);
    0.16 + 0.72 * lit(vec3a(-0.42, 0.68, 0.6)) + 0.2 * lit(vec3a(0.6, -0.1, 0.79))
}

/// The drawn samples, row by row from the bottom.
pub struct View {
    pub samples: Vec<Pixel>,
    stride: usize,
    /// For each sample of a pixel, the offsets at which ambient occlusion is probed.
    probes: [[Vec2; 3]; SAMPLES * SAMPLES],
    /// The change in depth that is as long as one sample.
    pub sample_depth: f32,
}

impl View {
    pub fn of(mesh: &Mesh, camera: DMat3, side: usize, brightness: impl Fn(Vec3A) -> f32) -> Self {
        let (rotation, centre) = (Mat3A::from(camera.as_mat3()), mesh.bounds().centre());
        let seen = |vertex: Vec3| rotation * (vertex - centre).to_vec3a();
        let (low, high) = (mesh.vertices.iter().map(|&vertex| seen(vertex)))
            .fold((Vec3A::MAX, Vec3A::MIN), |(low, high), p| (low.min(p), high.max(p)));
        let size = high - low;
        let zoom = FILL * side as f32 / size.x.max(size.y);
        let scale = vec3a(zoom, zoom, size.max_element().recip());
        let shift = vec3a(side as f32 / 2.0, side as f32 / 2.0, 1.5) - low.midpoint(high) * scale;
        let sample_depth = scale.z / zoom;

        let mut canvas = Canvas::new(side.next_multiple_of(8));
        let faces = mesh.corners().filter_map(|corners| {
            let [a, b, c] = corners.map(seen);
            let normal = (b - a).cross(c - a).try_normalize()?;
            Some(([a, b, c].map(|corner| (corner * scale + shift).into()), brightness(normal)))
        });
        canvas.draw_each(faces, sample_depth);

        let probes = std::array::from_fn(|sample| {
            std::array::from_fn(|probe| {
                let reach = (side as f32 * [0.004, 0.012, 0.028][probe]).max(1.0);
                let angle = PI * (sample as f32 + probe as f32 / 3.0) / (SAMPLES * SAMPLES) as f32;
                (Vec2::from_angle(angle) * reach).round()
            })
        });
        Self { stride: canvas.side(), samples: canvas.images().nearest, probes, sample_depth }
    }

    fn colour(&self, x: usize, y: usize) -> [u8; 4] {
        let (mut light, mut covered) = (0.0, 0);
        for (sample, probes) in self.probes.iter().enumerate() {
            let at =
                (y * SAMPLES + sample / SAMPLES) * self.stride + x * SAMPLES + sample % SAMPLES;
            if self.samples[at].is_covered() {
                let hidden: f32 = probes.iter().map(|&probe| self.occlusion(at, probe)).sum();
                light += self.samples[at].shade() * (1.0 - 0.2 * hidden);
                covered += 1;
            }
        }
        if covered == 0 {
            return [0; 4];
        }
        let [red, green, blue] = SHADOW.lerp(HIGHLIGHT, light / covered as f32).to_array();
        [red as u8, green as u8, blue as u8, (255 * covered / self.probes.len()) as u8]
    }

    /// Ambient occlusion, from 0 on a plane or a ridge to 1 in a crease. It separates parallel
    /// faces, which have the same shade.
    fn occlusion(&self, at: usize, probe: Vec2) -> f32 {
        let offset = probe.y as isize * self.stride as isize + probe.x as isize;
        let depth =
            |offset| self.samples.get(at.wrapping_add_signed(offset)).map_or(0.0, |p| p.depth());
        let rise = depth(offset) + depth(-offset) - 2.0 * depth(0);
        (rise / (2.0 * self.sample_depth * probe.length())).clamp(0.0, 1.0)
    }
}
