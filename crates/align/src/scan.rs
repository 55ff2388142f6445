//! Lays a noisy scan, which may show only one side, on parts of the same true size.

use std::f64::consts::TAU;

use akin3d_mesh::glam::{Affine3A, DAffine3, DMat3, DVec3, Vec3, Vec3A};
use akin3d_mesh::{Calipers, Mesh, principal_axes, weld};
use fearless_simd::{Level, dispatch};

use crate::bvh::Bvh;
use crate::cloud::{Cloud, MAX_POINTS};
use crate::comparison::Comparison;
use crate::pose::Equations;
use crate::samples::{Sample, by_area};
use crate::scan_votes::PairTable;
use crate::surface::Surface;
use crate::verdict::Verdict;

/// A point lies on the part within this many times the noise, or this share of the diameter.
const TOLERANCE: (f32, f32) = (2.5, 0.0025);
/// How far off a voted pose may be, as a share of the diameter.
const ROUGH: f32 = 0.05;
/// At each stage: how many poses go on, and how many samples refine them.
const STAGES: [(usize, usize); 2] = [(12, 64), (3, 256)];
const MAX_ICP_STEPS: usize = 12;
const MEASURED_SAMPLES: usize = 1024;
/// A scan that has less than this on a part is a scan of something else.
const MIN_SHARE: f64 = 0.9;
/// How strongly the surface must resist a motion, where a plane resists one along its normal by 1.
const MIN_RESISTANCE: f64 = 0.008;

/// In millimetres.
const MIN_DIAMETER: f32 = 0.5;

/// Whether `mesh` may be a scan of one side: it is open, and either faces one way or is made of
/// many small triangles, which noise may have turned every way.
pub fn is_one_sided(mesh: &Mesh) -> bool {
    let mut opening = DVec3::ZERO;
    dispatch!(Level::new(), simd => for batch in mesh.batches() {
        let [a, b, c] = batch.corners(simd);
        opening += (b - a).cross(c - a).sum().as_dvec3();
    });
    let size = mesh.bounds().size().length();
    let (opening, way) = (opening.length() as f32, opening.normalize_or_zero().as_vec3());
    if opening < 0.02 * size * size {
        return false;
    }
    let (mut area, mut behind) = (0.0, 0.0);
    for [a, b, c] in mesh.corners() {
        let normal = (b - a).cross(c - a);
        let doubled = normal.length();
        area += doubled;
        behind += if normal.dot(way) < -0.3 * doubled { doubled } else { 0.0 };
    }
    behind < 0.05 * area && opening > 0.3 * area || opening > 0.01 * area && is_fine(mesh)
}

/// Whether `mesh` has many triangles and next to no long ones, as a scanner leaves it.
fn is_fine(mesh: &Mesh) -> bool {
    let long = (mesh.bounds().size().length() / 12.0).powi(2);
    let is_long = |[a, b, c]: &[Vec3; 3]| a.distance_squared(*b).max(a.distance_squared(*c)) > long;
    let count = mesh.triangles.len();
    count >= 1000 && mesh.corners().filter(is_long).nth(count / 300).is_none()
}

/// A scan, prepared to be laid on any number of parts. Its lengths are millimetres.
pub struct Scan {
    cloud: Cloud,
    /// The length of its file's unit.
    unit: f64,
    calipers: Calipers,
    table: std::sync::OnceLock<PairTable>,
}

/// A scan on a part.
#[derive(Clone, Debug)]
pub struct ScanFit {
    /// The verdict is `within`. The deviation is the mean distance of the points that lie on the part.
    pub comparison: Comparison,
    /// From 0 to 1, how closely the points lie. It tells a part from its near twins.
    pub closeness: f32,
}

impl Scan {
    /// A point cloud; `None` if it shows no surface. It is taken to be in millimetres, unless it
    /// would then be smaller than any scanner can see, and so must be in metres.
    pub fn of_points(points: &[DVec3]) -> Option<Self> {
        let scan = Self::new(points, 1.0)?;
        if scan.diameter() < MIN_DIAMETER { Self::new(points, 1000.0) } else { Some(scan) }
    }

    fn new(points: &[DVec3], unit: f64) -> Option<Self> {
        let cloud = Cloud::new(&Vec::from_iter(points.iter().map(|point| point * unit)))?;
        let points: Vec<Vec3> = cloud.samples.iter().map(|sample| sample.point.into()).collect();
        Some(Self { cloud, unit, calipers: Calipers::of(&points), table: Default::default() })
    }

    /// A mesh whose unit is `unit` millimetres. Its normals are ignored, since noise spoils them.
    pub fn of_mesh(mesh: &Mesh, unit: f64) -> Option<Self> {
        // A scanner's own vertices lie evenly, whereas noise adds most area where it is worst.
        if is_fine(mesh) {
            return Self::new(&Vec::from_iter(weld(mesh).points()), unit);
        }
        let samples = by_area(&Bvh::new(&mesh.vertices, &mesh.triangles), MAX_POINTS / 2);
        let points = samples.iter().map(|sample| mesh.origin + sample.point.as_dvec3());
        Self::new(&Vec::from_iter(points), unit)
    }

    /// Its dimensions, without stray readings.
    pub fn calipers(&self) -> Calipers {
        self.calipers
    }

    /// A mesh of small squares that looks like it.
    pub fn splats(&self) -> Mesh {
        self.cloud.splats()
    }

    /// Whether it could prove anything. A plane, a sphere or a cylinder fits on countless parts.
    pub fn is_distinctive(&self) -> bool {
        let (samples, mut equations) = (&self.cloud.samples, Equations::default());
        let centre = samples.iter().map(|it| it.point).sum::<Vec3A>() / samples.len() as f32;
        let (unit, weight) = (self.diameter() / 3.0, (samples.len() as f32).recip());
        samples
            .iter()
            .for_each(|it| equations.add((it.point - centre) / unit, it.normal, 0.0, weight));
        // Noise tilts the normals, which looks like resistance.
        let tilt = f64::from(self.cloud.noise / self.cloud.spacing).powi(2) / 4.0;
        equations.free_motions(MIN_RESISTANCE + tilt) <= 1
    }

    /// How it lies on `part`, if nearly all of it does.
    pub fn fit(&self, part: &Surface) -> Option<ScanFit> {
        let placing = Placing { scan: self, bvh: part.bvh(), millimetres: part.millimetres as f32 };
        let in_millimetres = |it: &Sample| Sample { point: it.point * placing.millimetres, ..*it };
        let samples: Vec<Sample> = part.samples().area.iter().map(in_millimetres).collect();
        let table = self.table.get_or_init(|| PairTable::new(&self.cloud.samples, self.diameter()));
        let (mut poses, mut radius) = (table.poses(&samples), ROUGH * self.diameter());
        poses.extend(self.axis_poses());
        let mut scored = 32;
        for (kept, refined) in STAGES {
            let fine = (radius / 4.0).max(self.tolerance());
            poses = placing.best(poses, scored, (0.6 * radius).max(fine), kept);
            poses
                .iter_mut()
                .for_each(|pose| *pose = placing.refine(*pose, refined, (radius, fine)));
            (radius, scored) = (fine, 2 * refined);
        }
        let pose = placing.best(poses, MEASURED_SAMPLES, self.tolerance(), 1).pop()?;

        let distances = Vec::from_iter(placing.distances(pose, MEASURED_SAMPLES, self.tolerance()));
        let shared: Vec<f32> = distances.iter().flatten().copied().collect();
        let share = shared.len() as f64 / distances.len() as f64;
        let deviation_mm = f64::from(shared.iter().sum::<f32>()) / shared.len() as f64;
        let from_scan = DAffine3::from_translation(-self.cloud.origin) * scaling(self.unit);
        let to_part = part.from_file.inverse() * scaling(part.millimetres.recip());
        (share >= MIN_SHARE).then(|| ScanFit {
            comparison: Comparison {
                verdict: Verdict::Within,
                shared: [share, self.coverage(&samples, pose)],
                deviation: deviation_mm / (part.diameter * part.millimetres),
                deviation_mm,
                transform: to_part * pose.as_daffine3() * from_scan,
                ..Comparison::IDENTICAL
            },
            closeness: placing.score(pose, MEASURED_SAMPLES, self.tolerance()),
        })
    }

    /// Poses that match the scan's principal axes with the part's, under each spin about the
    /// shortest. A flat part gets few votes, but a scan shows its whole outline.
    fn axis_poses(&self) -> impl Iterator<Item = Affine3A> {
        const SPINS: usize = 12;
        let points = || self.cloud.samples.iter().map(|it| it.point.as_dvec3());
        let centre = points().sum::<DVec3>() / self.cloud.samples.len() as f64;
        let square = |it: DVec3| DMat3::from_cols(it * it.x, it * it.y, it * it.z);
        let axes = principal_axes(points().map(|it| square(it - centre)).sum()).1;
        let axes = DMat3::from_cols(axes.x_axis, axes.y_axis, axes.x_axis.cross(axes.y_axis));
        let level = DAffine3::from_mat3_translation(axes, centre).inverse();
        (0..2 * SPINS).map(move |at| {
            let spin = DAffine3::from_rotation_z(TAU * at as f64 / SPINS as f64);
            let flip = DAffine3::from_rotation_x(TAU * (at / SPINS) as f64 / 2.0);
            (spin * flip * level).as_affine3a()
        })
    }

    fn diameter(&self) -> f32 {
        self.calipers.0[0]
    }

    fn tolerance(&self) -> f32 {
        (TOLERANCE.0 * self.cloud.noise).max(TOLERANCE.1 * self.diameter())
    }

    /// The share of a part's samples that the scan shows.
    fn coverage(&self, part: &[Sample], pose: Affine3A) -> f64 {
        let (back, part) = (pose.inverse(), &part[..256]);
        let is_shown = |sample: &&Sample| {
            let point = back.transform_point3a(sample.point);
            self.cloud.samples.iter().any(|it| {
                let offset = point - it.point;
                offset.length_squared() <= self.cloud.spacing.powi(2)
                    && offset.dot(it.normal).abs() <= self.tolerance()
            })
        };
        part.iter().filter(is_shown).count() as f64 / part.len() as f64
    }
}

fn scaling(factor: f64) -> DAffine3 {
    DAffine3::from_scale(DVec3::splat(factor))
}

/// A scan and a part. Poses are rigid, and lead to the part's own frame in millimetres.
struct Placing<'a> {
    scan: &'a Scan,
    bvh: &'a Bvh,
    /// The length of 1 in the hierarchy.
    millimetres: f32,
}

impl Placing<'_> {
    /// The way from the part to `point`, and the part's normal there, if it is within `radius`.
    fn nearest(&self, point: Vec3A, radius: f32, hint: &mut usize) -> Option<(Vec3A, Vec3A)> {
        let nearest =
            self.bvh.nearest_within(point / self.millimetres, radius / self.millimetres, hint)?;
        Some((nearest.offset * self.millimetres, nearest.normal))
    }

    fn distances(
        &self,
        pose: Affine3A,
        count: usize,
        radius: f32,
    ) -> impl Iterator<Item = Option<f32>> {
        let mut hint = 0;
        self.scan.cloud.samples.iter().take(count).map(move |sample| {
            Some(self.nearest(pose.transform_point3a(sample.point), radius, &mut hint)?.0.length())
        })
    }

    fn score(&self, pose: Affine3A, count: usize, radius: f32) -> f32 {
        let closeness = |distance: f32| 1.0 - (distance / radius).powi(2);
        let sum: f32 = self.distances(pose, count, radius).flatten().map(closeness).sum();
        sum / count.min(self.scan.cloud.samples.len()) as f32
    }

    /// The best `kept` poses that differ, of those that lay enough of the scan within `radius`.
    fn best(&self, poses: Vec<Affine3A>, count: usize, radius: f32, kept: usize) -> Vec<Affine3A> {
        let mut scored =
            Vec::from_iter(poses.into_iter().map(|it| (self.score(it, count, radius), it)));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best: Vec<Affine3A> = Vec::new();
        for (_, pose) in scored.into_iter().filter(|it| it.0 >= 0.45) {
            let is_alike = |other: &Affine3A| {
                let mut points = self.scan.cloud.samples.iter().take(4).map(|it| it.point);
                points.all(|it| {
                    pose.transform_point3a(it).distance(other.transform_point3a(it)) < radius
                })
            };
            if best.len() < kept && !best.iter().any(is_alike) {
                best.push(pose);
            }
        }
        best
    }

    /// Point-to-plane ICP with Tukey's biweight, whose radius shrinks from the first to the second.
    fn refine(&self, mut pose: Affine3A, count: usize, (mut radius, fine): (f32, f32)) -> Affine3A {
        let mut samples =
            Vec::from_iter(self.scan.cloud.samples.iter().take(count).map(|it| (it, 0)));
        let unit = self.scan.diameter() / 3.0;
        for _ in 0..MAX_ICP_STEPS {
            let (mut equations, reach) = (Equations::default(), 1.5 * radius.max(fine));
            for (sample, hint) in &mut samples {
                let point = pose.transform_point3a(sample.point);
                let Some((offset, normal)) = self.nearest(point, reach, hint) else { continue };
                // The far side of a thin wall is parallel too, but the wall's edge is not.
                let facing = normal.dot(pose.transform_vector3a(sample.normal)).powi(2);
                let weight = (1.0 - offset.length_squared() / (reach * reach)).powi(2) * facing;
                equations.add(
                    (point - pose.translation) / unit,
                    normal,
                    offset.dot(normal) / unit,
                    weight,
                );
            }
            let (step, moved) = equations.solve(false);
            pose.matrix3 = step.as_affine3a().matrix3 * pose.matrix3;
            pose.translation += step.translation.as_vec3a() * unit;
            if radius <= fine && moved as f32 * unit < fine / 20.0 {
                break;
            }
            radius *= 0.7;
        }
        pose
    }
}
