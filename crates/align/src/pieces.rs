//! Splits a scene into parts and shells, and finds a given part among them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_mesh::{Mesh, Scene};
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use serde::Serialize;

use crate::compare::verify_whole;
use crate::comparison::Comparison;
use crate::minimax::Minimax;
use crate::pose::scale_of;
use crate::signature::{Precision, Signature, tolerance};
use crate::surface::{Error, Surface};
use crate::verdict::Verdict;
use crate::weld::weld;
use crate::{anchors, exact};

/// Fewer triangles enclose nothing: they are litter, not a part.
const MIN_TRIANGLES: usize = 4;

/// A part of a scene, or one separate shell of a part.
pub struct Piece {
    /// The part's name in the file; empty where it has none.
    pub name: String,
    /// The surface at its first placement, in the scene's coordinates.
    pub mesh: Mesh,
    /// From the first placement to each one.
    pub placements: Vec<DAffine3>,
    /// The numbers that shortlist it.
    pub signature: Signature,
}

/// Each part of `scene`, followed by its shells if it has several. The cost is linear in its size.
pub fn split(scene: &Scene) -> Vec<Piece> {
    // Placements that stretch or mirror a part alike show the same shape.
    let mut alike = BTreeMap::<_, Vec<DAffine3>>::new();
    for placed in &scene.placements {
        let linear = placed.transform.matrix3;
        let stretch = (linear.transpose() * linear).to_cols_array();
        let size = stretch[0] + stretch[4] + stretch[8];
        let key = (
            stretch.map(|term| (term / size * 1e6).round() as i64),
            (size.ln() * 1e6).round() as i64,
        );
        alike
            .entry((placed.part, linear.determinant() < 0.0, key))
            .or_default()
            .push(placed.transform);
    }
    let mut pieces = Vec::new();
    for ((part, ..), transforms) in alike {
        let (part, first) = (&scene.parts[part], transforms[0]);
        if first.matrix3.determinant() == 0.0 {
            continue;
        }
        let placements: Vec<DAffine3> = transforms.iter().map(|&to| to * first.inverse()).collect();
        let mesh = part.mesh.transformed(first);
        let shells = shells(&mesh);
        pieces.extend([mesh].into_iter().chain(shells).filter_map(|mesh| {
            let signature = Signature::of(&mesh, Precision::of(scene))?;
            Some(Piece { name: part.name.clone(), mesh, placements: placements.clone(), signature })
        }));
    }
    pieces
}

/// The sets of triangles that share no point with each other; none if there is only one.
fn shells(mesh: &Mesh) -> Vec<Mesh> {
    let mesh = weld(mesh);
    let mut sets = UnionFind::<u32>::new(mesh.vertices.len());
    let mut count = mesh.vertices.len();
    for &[a, b, c] in &mesh.triangles {
        for other in [b, c] {
            count -= usize::from(sets.union(a, other));
        }
    }
    if count == 1 {
        return Vec::new();
    }
    let mut shells: Vec<Mesh> = Vec::with_capacity(count);
    // The shell of each vertex, and its number there.
    let mut homes: Vec<(usize, u32)> = Vec::with_capacity(mesh.vertices.len());
    let mut shell_of_set = vec![None; mesh.vertices.len()];
    for (index, &vertex) in mesh.vertices.iter().enumerate() {
        let shell = *shell_of_set[sets.find_mut(index as u32) as usize].get_or_insert(shells.len());
        if shell == shells.len() {
            shells.push(Mesh { origin: mesh.origin, ..Mesh::default() });
        }
        homes.push((shell, shells[shell].vertices.len() as u32));
        shells[shell].vertices.push(vertex);
    }
    for triangle in &mesh.triangles {
        let shell = &mut shells[homes[triangle[0] as usize].0];
        shell.triangles.push(triangle.map(|index| homes[index as usize].1));
    }
    shells.retain(|shell| shell.triangles.len() >= MIN_TRIANGLES);
    shells
}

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

    /// Every place in `scene` that holds the part or a variant of it, closest verdicts first.
    pub fn find_in(&self, scene: &Scene) -> Vec<Occurrence> {
        let precision = Precision::of(scene);
        let everything = OnceLock::new();
        let everything = || everything.get_or_init(|| Surface::new(&scene.to_mesh(), precision));
        let in_piece = |piece: &Piece| {
            let surface = Surface::new(&piece.mesh, precision).ok()?;
            let direct = verify_whole(&self.whole, &surface);
            let lead = || verify_whole(self.largest_shell.as_ref()?, &surface);
            let lead = direct.is_none().then(lead).flatten();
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
        found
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
            let apart =
                |centre: &DVec3| centre.distance(placed.translation) > 0.02 * scale_of(placed);
            let is_new = centres.iter().all(apart);
            centres.extend(is_new.then_some(placed.translation));
            is_new
        });
    }
}
