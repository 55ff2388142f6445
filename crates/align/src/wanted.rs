//! Finds a given part among the pieces of a scene, or fused with more.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use akin3d_mesh::Scene;
use akin3d_mesh::glam::{DAffine3, DVec3};
use rayon::prelude::*;
use serde::Serialize;

use crate::compare::{compare_placed, verify_whole};
use crate::comparison::Comparison;
use crate::minimax::Minimax;
use crate::overlap::Overlap;
use crate::pieces::{Piece, shells, split};
use crate::pose::scale_of;
use crate::signature::{Precision, Signature, tolerance};
use crate::surface::{Error, Surface};
use crate::verdict::Verdict;
use crate::{anchors, exact, hinged};

/// Two placements that share more of their surface are one. Stacked plates share less than half.
const MAX_TOUCHING: f64 = 0.55;

/// One place where a part is used.
#[derive(Clone, Debug, Serialize)]
pub struct Occurrence {
    /// The name of the part there; empty where it has none.
    pub name: String,
    /// How it is related to the wanted part, with the transform from that part's file to this one.
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// A part to look for.
pub struct Wanted {
    whole: Surface,
    /// A part of several shells falls apart when a plate is split, so its largest shell leads to it.
    largest_shell: Option<Surface>,
}

impl Wanted {
    /// Everything that `scene` shows, as one part.
    pub fn new(scene: Scene) -> Result<Self, Error> {
        let precision = Precision::of(&scene);
        let areas = shells(&scene.to_mesh()).into_iter().map(|shell| (shell.area(), shell));
        let largest = areas.max_by(|a, b| a.0.total_cmp(&b.0));
        let largest_shell = largest.and_then(|(_, shell)| Surface::new(&shell, precision).ok());
        Ok(Self { whole: Surface::of(scene)?, largest_shell })
    }

    /// Whether a piece with this signature could be the part, or lead to it.
    pub fn may_be(&self, piece: &Signature) -> bool {
        let leads = |shell: &Surface| shell.signature().may_be_similar(piece);
        self.whole.signature().may_match(piece) || self.largest_shell.as_ref().is_some_and(leads)
    }

    /// The hashes that find the models which have its triangles.
    pub fn hashes(&self) -> &[u32] {
        self.whole.hinges().hashes()
    }

    /// Every place in `scene` that holds the part or a variant of it, closest verdicts first. With
    /// `also_fused` it is found by its triangles where it is no separate shell.
    pub fn find_in(&self, scene: &Scene, also_fused: bool) -> Vec<Occurrence> {
        let precision = Precision::of(scene);
        let everything = OnceLock::new();
        let everything = || everything.get_or_init(|| Surface::new(&scene.to_mesh(), precision));
        let has_lone_shell = AtomicBool::new(false);
        let in_piece = |piece: &Piece| {
            let surface = Surface::new(&piece.mesh, precision).ok()?;
            let direct = verify_whole(&self.whole, &surface);
            let lead = || verify_whole(self.largest_shell.as_ref()?, &surface);
            let lead = direct.is_none().then(lead).flatten();
            has_lone_shell.fetch_or(lead.is_some(), Relaxed);
            let at = |&placement: &DAffine3| {
                let comparison = match &direct {
                    Some(found) => {
                        Comparison { transform: placement * found.transform, ..found.clone() }
                    }
                    None => self.around(
                        lead.as_ref()?,
                        &surface,
                        placement,
                        everything().as_ref().ok()?,
                    )?,
                };
                Some(Occurrence { name: piece.name.clone(), comparison })
            };
            Some(piece.placements.iter().filter_map(at).collect::<Vec<_>>())
        };
        let pieces = split(scene);
        let likely = pieces.par_iter().filter(|piece| self.may_be(&piece.signature));
        let mut found: Vec<Occurrence> = likely.filter_map(in_piece).flatten().collect();
        found.sort_by_key(|occurrence| occurrence.comparison.verdict);
        if self.largest_shell.is_some() {
            self.drop_repeats(&mut found);
        }
        // Where the largest shell is on its own, the part was not fused, and `around` has the last word.
        let also_fused = also_fused && !has_lone_shell.into_inner();
        if let Some(Ok(everything)) = also_fused.then(everything) {
            found.extend(self.fused(everything, &found));
        }
        found
    }

    /// The places, other than those `known`, where most of the part's surface is in `everything`.
    fn fused(&self, everything: &Surface, known: &[Occurrence]) -> Vec<Occurrence> {
        let placed = |it: &Occurrence| it.comparison.pose(&self.whole, everything);
        let mut known = Vec::from_iter(known.iter().map(placed));
        let mut poses = hinged::placements(&self.whole, everything);
        poses.retain(|&pose| known.iter().all(|other| are_apart(pose, other.translation)));
        let compared = poses.par_iter().map(|&pose| compare_placed(&self.whole, everything, pose));
        let within = compared.filter(|it| it.verdict == Verdict::Within);
        let mut found: Vec<_> =
            within.map(|comparison| Occurrence { name: String::new(), comparison }).collect();
        // A part that is nearly symmetric also lies on itself when it is turned over.
        found.sort_by(|a, b| b.comparison.shared[0].total_cmp(&a.comparison.shared[0]));
        found.retain(|occurrence| {
            let pose = placed(occurrence);
            let is_new = !known.iter().any(|other| self.lies_on_itself(other.inverse() * pose));
            known.extend(is_new.then_some(pose));
            is_new
        });
        found
    }

    fn lies_on_itself(&self, pose: DAffine3) -> bool {
        let part = &self.whole;
        !are_apart(pose, DVec3::ZERO)
            || pose.translation.length() < part.diameter / 2.0
                && Overlap::new(part, part, scale_of(pose), 0.0).share(pose) > MAX_TOUCHING
    }

    /// The whole part in `everything`, given that its largest shell matches `shell` as in `lead`.
    fn around(
        &self,
        lead: &Comparison,
        shell: &Surface,
        placement: DAffine3,
        everything: &Surface,
    ) -> Option<Comparison> {
        let ours = self
            .largest_shell
            .as_ref()
            .filter(|_| lead.verdict < Verdict::Near && lead.verdict != Verdict::Remeshed)?;
        let into_scene = everything.from_file * placement * shell.from_file.inverse();
        let into_shell = ours.from_file * self.whole.from_file.inverse();
        let scale = scale_of(shell.from_file * lead.transform * ours.from_file.inverse());
        let size = scale_of(into_scene * into_shell);
        let rounding = self.whole.rounding + everything.rounding / size;
        let tolerance = tolerance(rounding, self.whole.diameter, self.whole.area) * size;
        let reach = (0.01 * self.whole.diameter * size) as f32;
        let mut search = Minimax::within(&self.whole, everything);
        // A symmetric shell fits in several ways, and the other shells tell which is meant.
        [(lead.verdict, 1.0), (Verdict::Mirrored, -1.0)].into_iter().find_map(
            |(verdict, handedness)| {
                let turns = anchors::exact(ours, shell, exact::window(ours, shell), handedness);
                let poses =
                    turns.map(|turn| into_scene * DAffine3::from_mat3(turn * scale) * into_shell);
                let fit =
                    search.run(poses, exact::goal(tolerance, reach, verdict != Verdict::Same))?;
                let deviation = f64::from(fit.deviation) / (self.whole.diameter * size);
                Some(Comparison {
                    deviation,
                    ..Comparison::new(verdict, &self.whole, everything, fit.pose, fit.deviation)
                })
            },
        )
    }

    /// A part can be found both whole and through each of its equal shells.
    fn drop_repeats(&self, found: &mut Vec<Occurrence>) {
        let mut centres: Vec<DVec3> = Vec::new();
        found.retain(|occurrence| {
            let placed = occurrence.comparison.transform * self.whole.from_file.inverse();
            let is_new = centres.iter().all(|&centre| are_apart(placed, centre));
            centres.extend(is_new.then_some(placed.translation));
            is_new
        });
    }
}

/// Whether `pose` puts a part's centroid somewhere other than `centre`.
fn are_apart(pose: DAffine3, centre: DVec3) -> bool {
    centre.distance(pose.translation) > 0.02 * scale_of(pose)
}
