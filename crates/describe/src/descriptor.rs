//! The table of descriptors, and the names by which users choose among them.

use std::fmt;
use std::ops::RangeInclusive;

use akin3d_vector::{Calibration, Metric, Space};

use crate::fitted::{geodesic, normals, patches, views};
use crate::{Context, panorama, paper};

/// Why a mesh or a set of descriptors was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is nothing to describe.
    #[error("it has no surface: none of its triangles has an area")]
    NoSurface,
    /// A name is neither a set nor a descriptor.
    #[error("\"{0}\" is not a descriptor; use {known}", known = known_names())]
    UnknownName(String),
    /// A descriptor was asked for at a size that it cannot have.
    #[error("{name} cannot have the size \"{size}\"; {allowed}")]
    BadSize {
        /// The descriptor.
        name: &'static str,
        /// The size as it was written.
        size: String,
        /// The sizes that it can have.
        allowed: String,
    },
}

/// The sizes that the paper sweeps.
const SIZES: RangeInclusive<usize> = 6..=512;

/// One row of the table.
struct Kind {
    name: &'static str,
    /// Raised whenever the vectors change, so that libraries compute them again.
    version: u32,
    /// The distance and the usual size.
    space: Space,
    /// Gives exactly as many numbers as it is asked for.
    compute: fn(&Context, usize) -> Vec<f32>,
    role: Role,
}

enum Role {
    Default(Calibration),
    /// The five descriptors that the paper combines.
    BestFive,
    /// The rest of the paper's fifteen.
    OtherTen,
    Extra,
    /// In no set, since it needs a download. The `vision` crate computes it, and here it is blank.
    Vision,
}

const VISION_SPACE: Space = Space { metric: Metric::Embedding, size: 768 };
const VISION_CALIBRATION: Calibration = Calibration { weight: 1.4, typical: 0.83, noise: 0.03 };

const SETS: [&str; 4] = ["default", "paper", "paper15", "all"];

impl Kind {
    fn is_in(&self, set: &str) -> bool {
        matches!(
            (set, &self.role),
            ("default", Role::Default(_))
                | ("paper" | "paper15", Role::BestFive)
                | ("paper15", Role::OtherTen)
                | ("all", Role::Default(_) | Role::BestFive | Role::OtherTen | Role::Extra)
        )
    }
}

/// Best first: selection falls back on this order to break ties.
#[rustfmt::skip]
static TABLE: &[Kind] = &[
    Kind { name: "views", version: 1, space: views::SPACE, compute: views::compute, role: Role::Default(views::CALIBRATION) },
    Kind { name: "patches", version: 1, space: patches::SPACE, compute: patches::compute, role: Role::Default(patches::CALIBRATION) },
    Kind { name: "normals", version: 1, space: normals::SPACE, compute: normals::compute, role: Role::Default(normals::CALIBRATION) },
    Kind { name: "geodesic", version: 1, space: geodesic::SPACE, compute: geodesic::compute, role: Role::Default(geodesic::CALIBRATION) },
    Kind { name: "panorama", version: 1, space: Space::l1(panorama::SIZE), compute: panorama::compute, role: Role::Extra },
    Kind { name: "depth-buffer", version: 1, space: Space::l1(366), compute: paper::depth_buffer::compute, role: Role::BestFive },
    Kind { name: "voxel", version: 1, space: Space::l1(343), compute: paper::voxel::compute, role: Role::BestFive },
    Kind { name: "complex", version: 1, space: Space::l1(196), compute: paper::complex::compute, role: Role::BestFive },
    Kind { name: "rays-sh", version: 1, space: Space::l1(105), compute: paper::rays_sh::compute, role: Role::BestFive },
    Kind { name: "silhouette", version: 1, space: Space::l1(375), compute: paper::silhouette::compute, role: Role::BestFive },
    Kind { name: "3ddft", version: 1, space: Space::l1(365), compute: paper::dft_3d::compute, role: Role::OtherTen },
    Kind { name: "shading", version: 1, space: Space::l1(136), compute: paper::shading::compute, role: Role::OtherTen },
    Kind { name: "ray-based", version: 1, space: Space::l1(42), compute: paper::ray_based::compute, role: Role::OtherTen },
    Kind { name: "rotation-invariant", version: 1, space: Space::l1(406), compute: paper::rotation_invariant::compute, role: Role::OtherTen },
    Kind { name: "harmonics-3d", version: 1, space: Space::l1(112), compute: paper::harmonics_3d::compute, role: Role::OtherTen },
    Kind { name: "d2", version: 1, space: Space::l1(188), compute: paper::d2::compute, role: Role::OtherTen },
    Kind { name: "cords", version: 1, space: Space::l1(120), compute: paper::cords::compute, role: Role::OtherTen },
    Kind { name: "moments", version: 1, space: Space::l1(31), compute: paper::moments::compute, role: Role::OtherTen },
    Kind { name: "curvature", version: 1, space: Space::l1(432), compute: paper::curvature::compute, role: Role::OtherTen },
    Kind { name: "volume", version: 1, space: Space::l1(486), compute: paper::volume::compute, role: Role::OtherTen },
    Kind { name: "vision", version: 1, space: VISION_SPACE, compute: |_, size| vec![0.0; size], role: Role::Vision },
];

/// A way to describe a mesh, at one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Descriptor {
    line: usize,
    size: usize,
}

impl Descriptor {
    /// The embedding of a model's pictures, which words and images can be compared with.
    pub fn vision() -> Self {
        Self { line: TABLE.len() - 1, size: VISION_SPACE.size }
    }

    fn kind(self) -> &'static Kind {
        &TABLE[self.line]
    }

    /// The name, without the size.
    pub fn name(self) -> &'static str {
        self.kind().name
    }

    /// Vectors of two versions cannot be compared.
    pub fn version(self) -> u32 {
        self.kind().version
    }

    /// How many numbers a vector has.
    pub fn size(self) -> usize {
        self.size
    }

    /// How the vectors are stored and compared.
    pub fn space(self) -> Space {
        Space { size: self.size, ..self.kind().space }
    }

    /// How its distances are weighed in the default ranking, if that uses it.
    pub fn calibration(self) -> Option<Calibration> {
        match self.kind().role {
            Role::Default(calibration) => Some(calibration),
            Role::Vision => Some(VISION_CALIBRATION),
            _ => None,
        }
    }

    /// The sizes that this descriptor can have.
    pub fn sizes(self) -> RangeInclusive<usize> {
        if self.kind().is_in("paper15") { SIZES } else { self.size..=self.size }
    }

    /// The same descriptor at another size, where it can have that size.
    pub fn with_size(self, size: usize) -> Option<Self> {
        self.sizes().contains(&size).then_some(Self { size, ..self })
    }

    pub(crate) fn compute(self, context: &Context) -> Vec<f32> {
        (self.kind().compute)(context, self.size)
    }
}

/// `NAME`, or `NAME:SIZE` where the size is not the usual one.
impl fmt::Display for Descriptor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.kind() {
            kind if kind.space.size == self.size => out.write_str(kind.name),
            kind => write!(out, "{}:{}", kind.name, self.size),
        }
    }
}

fn at_usual_sizes() -> impl Iterator<Item = Descriptor> {
    TABLE.iter().enumerate().map(|(line, kind)| Descriptor { line, size: kind.space.size })
}

fn known_names() -> String {
    SETS.into_iter().chain(TABLE.iter().map(|kind| kind.name)).collect::<Vec<_>>().join(", ")
}

/// The descriptors in a comma-separated list of sets, `NAME`s and `NAME:SIZE`s, in table order.
pub fn parse_set(text: &str) -> Result<Vec<Descriptor>, Error> {
    let mut set = Vec::new();
    for item in text.split(',').map(str::trim) {
        if SETS.contains(&item) {
            set.extend(at_usual_sizes().filter(|descriptor| descriptor.kind().is_in(item)));
        } else {
            set.push(parse_one(item)?);
        }
    }
    set.sort();
    set.dedup();
    Ok(set)
}

fn parse_one(item: &str) -> Result<Descriptor, Error> {
    let (name, size) = item.split_once(':').map_or((item, None), |(name, size)| (name, Some(size)));
    let usual = at_usual_sizes().find(|descriptor| descriptor.name() == name);
    let usual = usual.ok_or_else(|| Error::UnknownName(name.to_owned()))?;
    let Some(size) = size else { return Ok(usual) };
    size.parse().ok().and_then(|size| usual.with_size(size)).ok_or_else(|| Error::BadSize {
        name: usual.name(),
        size: size.to_owned(),
        allowed: match usual.sizes().into_inner() {
            (min, max) if min == max => format!("it always has {min}"),
            (min, max) => format!("choose one from {min} to {max}"),
        },
    })
}
