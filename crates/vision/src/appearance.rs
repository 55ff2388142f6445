//! The embedding of a mesh, and which way is up.
//!
//! The model hardly knows a chair on its side, so everything depends on the second question.
//! Geometry gives each of the six ways a prior. They are then drawn and embedded, likeliest first,
//! and a linear probe tells how upright each picture looks. Most models need one or two pictures.

use akin3d_describe::{grey_picture, stance};
use akin3d_mesh::glam::DMat3;
use akin3d_mesh::{Mesh, Up};

use crate::embedding::dot;
use crate::{DIMENSIONS, Embedding, Image, ImageTower, Threads};

/// The eye is this many degrees to the side, and this many above.
const AZIMUTH: f64 = 35.0;
const ELEVATION: f64 = 20.0;
/// These weigh the evidence, in natural logarithms. Nearly all files have y or z up.
const USUAL_AXIS: f32 = 1.5;
const STANCE: f32 = 0.7;
const LOOKS: f32 = 8.0;
/// A way that is less likely than the best picture by this much is not drawn.
const MARGIN: f32 = 1.5;
const MAX_PICTURES: usize = 4;

/// The probe's weights and then its bias, which `examples/fit_upright.rs` fits to generated shapes.
static PROBE: &[u8; 4 * (DIMENSIONS + 1)] = include_bytes!("../weights/upright.bin");

/// What the model sees in a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Appearance {
    /// The mean of its pictures' embeddings, each weighted by the chance that it is upright.
    pub embedding: Embedding,
    /// The likeliest way up.
    pub up: Up,
    /// How many pictures were embedded.
    pub pictures: usize,
}

impl Appearance {
    /// `mesh` must have a surface.
    pub fn of(mesh: &Mesh, tower: &ImageTower, threads: Threads) -> Self {
        let usual = |up| if matches!(up, Up::Y | Up::Z) { USUAL_AXIS } else { 0.0 };
        let priors = Up::ALL.into_iter().zip(stance(mesh));
        let mut priors = Vec::from_iter(priors.map(|(up, fit)| (up, usual(up) + STANCE * fit)));
        priors.sort_by(|a, b| b.1.total_cmp(&a.1));

        let (mut seen, mut best) = (Vec::new(), (Up::default(), f32::NEG_INFINITY));
        for &(up, prior) in &priors[..MAX_PICTURES] {
            if prior < best.1 - MARGIN {
                break;
            }
            let embedding = tower.embed(&Image::of_mesh(mesh, up), threads);
            let score = prior + LOOKS * uprightness(&embedding);
            best = if score > best.1 { (up, score) } else { best };
            seen.push((score, embedding));
        }
        let weighted = seen.iter().map(|(score, embedding)| ((score - best.1).exp(), embedding));
        Self { embedding: Embedding::mix(weighted), up: best.0, pictures: seen.len() }
    }
}

/// Above zero for a picture that looks upright.
fn uprightness(embedding: &Embedding) -> f32 {
    let probe = Vec::from_iter(PROBE.as_chunks().0.iter().copied().map(f32::from_le_bytes));
    dot(&probe, embedding.numbers()) + probe[DIMENSIONS]
}

impl Image {
    /// A three-quarter view of `mesh`, in grey.
    pub fn of_mesh(mesh: &Mesh, up: Up) -> Self {
        let camera = DMat3::from_rotation_x((ELEVATION - 90.0).to_radians())
            * DMat3::from_rotation_z(-AZIMUTH.to_radians());
        let levels = grey_picture(mesh, camera * up.to_z_up(), Self::SIDE);
        Self { pixels: levels.into_iter().map(|level| [level; 3]).collect() }
    }
}
