//! Draws two aligned surfaces side by side, and colours each pixel by what changed there.

use std::collections::HashSet;

use akin3d_mesh::glam::{Affine3A, IVec3, Mat3, Vec3, Vec3A, vec3};
use rayon::prelude::*;

use crate::bvh::span;
use crate::canvas::{Canvas, Colour, INK, LETTER_WIDTH, WHITE};
use crate::comparison::{CompareOptions, Comparison};
use crate::difference::{Difference, Excess};
use crate::raster::{Fragment, rasterise};
use crate::surface::Surface;
use crate::verdict::Verdict;

/// The side of one model's panel, and the heights of the titles and the legend, in pixels.
const PANEL: usize = 480;
const TITLE: usize = 36;
const LEGEND: usize = 76;
/// The side of the trial images by which views are chosen.
const TRIAL: usize = 72;
const UNCHANGED: Colour = vec3(214.0, 214.0, 210.0);
/// From the least change to the deepest. Blue and orange stay apart for colour-blind readers.
const ADDED: [Colour; 2] = [vec3(125.0, 190.0, 255.0), vec3(10.0, 85.0, 225.0)];
const REMOVED: [Colour; 2] = [vec3(255.0, 185.0, 105.0), vec3(230.0, 65.0, 10.0)];

/// A PNG of A beside B, as `comparison` aligns them, from the side that shows the changes best.
/// Added material is blue and removed material is orange. A second row shows what the first hides.
pub fn picture(
    a: &Surface,
    b: &Surface,
    comparison: &Comparison,
    options: CompareOptions,
) -> Vec<u8> {
    let difference = Difference::new(a, b, comparison.pose(a, b), options.tolerance_at(b));
    // What is left between two copies is meshing, by their verdict.
    let has_changes = comparison.verdict >= Verdict::Near;
    let deepest = (comparison.deviation * b.diameter) as f32;
    let painter = Painter {
        difference,
        has_changes,
        is_slight: comparison.verdict == Verdict::Near,
        deepest,
    };
    let views = painter.best_views();
    let zoom = views.iter().map(|view| view.zoom).fold(f32::INFINITY, f32::min);

    let mut canvas = Canvas::new(2 * PANEL, TITLE + views.len() * PANEL + LEGEND);
    let first = if comparison.mirrored { "A (before), mirrored" } else { "A (before)" };
    for (side, title) in [first, "B (after)"].into_iter().enumerate() {
        canvas.write([side * PANEL + (PANEL - title.len() * LETTER_WIDTH) / 2, 10], title);
        for (row, &view) in views.iter().enumerate() {
            for (index, colour) in
                painter.panel(side, View { zoom, ..view }).into_iter().enumerate()
            {
                canvas.set(
                    side * PANEL + index % PANEL,
                    TITLE + row * PANEL + index / PANEL,
                    colour,
                );
            }
        }
    }
    let top = TITLE + views.len() * PANEL + 12;
    draw_ruler(&mut canvas, top, f64::from(zoom) * PANEL as f64 / b.millimetres);
    if has_changes {
        draw_colour_scale(&mut canvas, top, comparison.deviation_mm);
    } else {
        canvas.write([PANEL, top + 12], "no changes");
    }
    canvas.to_png()
}

/// An orthographic camera in the coordinates of the second surface.
#[derive(Clone, Copy)]
struct View {
    /// To right, down and towards the eye.
    turn: Mat3,
    /// The middle of the picture, after the turn.
    centre: Vec3,
    /// The share of a panel's side that a length of 1 takes.
    zoom: f32,
    /// Towards the light, which is on the side of the part that the eye is.
    light: Vec3A,
}

struct Painter<'a> {
    difference: Difference<'a>,
    has_changes: bool,
    /// Whether the pair is so close that doubtful changes are worth showing.
    is_slight: bool,
    deepest: f32,
}

impl Painter<'_> {
    fn shows(&self, excess: &Excess) -> bool {
        excess.is_certain || self.is_slight
    }

    /// The view from `eye`, which is given along the part's axes once it stands upright.
    fn view(&self, eye: Vec3) -> View {
        let b = self.difference.surfaces[1];
        let axes = (b.part_axes() * b.up.to_z_up().transpose()).as_mat3();
        let towards = axes * eye.normalize();
        let right = axes.z_axis.cross(towards).normalize();
        let turn = Mat3::from_cols(right, right.cross(towards), towards).transpose();
        let (low, high) = span((0..2).flat_map(|side| {
            let vertices = self.difference.surfaces[side].vertices.iter();
            vertices.map(move |vertex| turn * self.difference.place(side, vertex.to_vec3a()))
        }));
        View {
            light: Vec3A::new(-0.36, -0.66 * eye.z.signum(), 0.66),
            turn,
            centre: low.midpoint(high).into(),
            zoom: 0.92 / (high - low).truncate().max_element(),
        }
    }

    fn to_screen(&self, side: usize, view: View, pixels: usize) -> Affine3A {
        let zoom = view.zoom * pixels as f32;
        let shift = Vec3::splat(pixels as f32 / 2.0) - view.centre * zoom;
        let camera = Affine3A::from_mat3_translation(view.turn * zoom, shift);
        if side == 0 { camera * self.difference.maps.to_other[0] } else { camera }
    }

    /// One view, or two if the best leaves much of the changes hidden.
    fn best_views(&self) -> Vec<View> {
        let corners = [[0.52, -0.72], [-0.72, -0.52], [0.72, 0.52], [-0.52, 0.72]];
        let eyes =
            [0.62, -0.62, 1.8, -1.8].into_iter().flat_map(|z| corners.map(|[x, y]| vec3(x, y, z)));
        let eyes: Vec<_> = eyes.take(if self.has_changes { usize::MAX } else { 1 }).collect();
        let trials: Vec<_> = eyes
            .into_par_iter()
            .map(|eye| self.view(eye))
            .map(|it| (it, self.changed_cells(it)))
            .collect();
        let (mut views, mut shown) = (Vec::new(), HashSet::new());
        for _ in 0..2 {
            // The earlier views are the more natural, and win unless another shows clearly more.
            let gains = trials.iter().map(|trial| (trial.1.difference(&shown).count(), trial));
            let best = gains.reduce(|best, next| if 4 * next.0 > 5 * best.0 { next } else { best });
            if let Some((_, (view, cells))) =
                best.filter(|it| views.is_empty() || 4 * it.0 > shown.len())
            {
                views.push(*view);
                shown.extend(cells);
            }
        }
        views
    }

    /// The cells of a coarse grid in which a view shows a change.
    fn changed_cells(&self, view: View) -> HashSet<IVec3> {
        let (mut cells, size) =
            (HashSet::new(), self.difference.surfaces[1].diameter as f32 / 24.0);
        for side in 0..2 {
            let (to_screen, mut hint) = (self.to_screen(side, view, TRIAL), 0);
            let from_screen = to_screen.inverse();
            let fragments = rasterise(self.difference.surfaces[side].bvh(), to_screen, TRIAL);
            for (index, fragment) in fragments.into_iter().enumerate() {
                let Some(fragment) = fragment else { continue };
                let point = from_screen.transform_point3a(on_screen(index, TRIAL, fragment));
                let excess = self.difference.at(side, fragment.triangle as usize, point, &mut hint);
                if excess.is_some_and(|it| self.shows(&it)) {
                    cells.insert((self.difference.place(side, point) / size).floor().as_ivec3());
                }
            }
        }
        cells
    }

    /// The pixels of one model, each the mean of four samples.
    fn panel(&self, side: usize, view: View) -> Vec<Colour> {
        const SIDE: usize = 2 * PANEL;
        let (to_screen, bvh) =
            (self.to_screen(side, view, SIDE), self.difference.surfaces[side].bvh());
        let (from_screen, fragments) = (to_screen.inverse(), rasterise(bvh, to_screen, SIDE));
        let pixel = |hint: &mut usize, pixel: usize| {
            let first = 2 * (pixel / PANEL * SIDE + pixel % PANEL);
            let mut known = None;
            let samples = [first, first + 1, first + SIDE, first + SIDE + 1].map(|index| {
                let Some(fragment) = fragments[index] else { return WHITE };
                let (triangle, normal) =
                    (fragment.triangle as usize, bvh.normal(fragment.triangle as usize));
                // Samples on one face share their colour, which is the costly part.
                let (_, colour) = *known.insert(
                    known.filter(|&(it, _): &(Vec3A, _)| it.dot(normal) > 0.9).unwrap_or_else(
                        || {
                            let point =
                                from_screen.transform_point3a(on_screen(index, SIDE, fragment));
                            (normal, self.colour(side, triangle, point, hint))
                        },
                    ),
                );
                colour
                    * brightness(
                        to_screen.transform_vector3a(normal).normalize_or_zero(),
                        view.light,
                    )
                    * outline(&fragments, index, SIDE)
            });
            samples.into_iter().sum::<Colour>() / 4.0
        };
        (0..PANEL * PANEL).into_par_iter().with_min_len(4096).map_init(|| 0, pixel).collect()
    }

    fn colour(&self, side: usize, triangle: usize, point: Vec3A, hint: &mut usize) -> Colour {
        let excess =
            self.has_changes.then(|| self.difference.at(side, triangle, point, hint)).flatten();
        excess.filter(|it| self.shows(it)).map_or(UNCHANGED, |excess| {
            let is_added = self.difference.gain(side, triangle, point, excess.distance, hint) > 0.0;
            let [least, deepest] = if is_added { ADDED } else { REMOVED };
            least.lerp(deepest, (excess.distance / self.deepest).min(1.0))
        })
    }
}

fn on_screen(index: usize, side: usize, fragment: Fragment) -> Vec3A {
    Vec3A::new((index % side) as f32 + 0.5, (index / side) as f32 + 0.5, fragment.depth)
}

/// Of a face with this normal on the screen, whichever way it is wound.
fn brightness(normal: Vec3A, light: Vec3A) -> f32 {
    0.58 + 0.42 * (normal * normal.z.signum()).dot(light).max(0.0)
}

/// Darkens the samples at a step in depth, which parts parallel faces that are lit alike.
fn outline(fragments: &[Option<Fragment>], index: usize, side: usize) -> f32 {
    let depth = |index: usize| fragments.get(index).copied().flatten().map_or(-1e9, |it| it.depth);
    let is_step = |step: usize| {
        2.0 * depth(index) - depth(index.wrapping_sub(step)) - depth(index + step) > 4.0
    };
    if is_step(1) || is_step(side) { 0.4 } else { 1.0 }
}

/// A bar whose length is 1, 2 or 5 times a power of ten.
fn draw_ruler(canvas: &mut Canvas, top: usize, pixels_per_mm: f64) {
    let longest = 200.0 / pixels_per_mm;
    let power = 10f64.powf(longest.log10().floor());
    let length =
        [5.0, 2.0].map(|it| it * power).into_iter().find(|&it| it <= longest).unwrap_or(power);
    let pixels = ((length * pixels_per_mm).round() as usize).min(PANEL);
    canvas.fill([30, top + 14], [pixels, 2], INK);
    [30, 28 + pixels].into_iter().for_each(|x| canvas.fill([x, top + 6], [2, 10], INK));
    canvas.write([30, top + 24], &format!("{} mm", length as f32));
}

fn draw_colour_scale(canvas: &mut Canvas, top: usize, deepest_mm: f64) {
    const HALF: usize = 220;
    let middle = 2 * PANEL - 30 - HALF;
    for step in 0..HALF {
        let share = step as f32 / HALF as f32;
        canvas.fill([middle - 3 - step, top], [1, 16], REMOVED[0].lerp(REMOVED[1], share));
        canvas.fill([middle + 3 + step, top], [1, 16], ADDED[0].lerp(ADDED[1], share));
    }
    let decimals = (1.0 - deepest_mm.log10().floor()).clamp(0.0, 6.0) as usize;
    let [removed, added] =
        ["removed", "added"].map(|kind| format!("{deepest_mm:.decimals$} mm {kind}"));
    canvas.write([middle - HALF, top + 24], &removed);
    canvas.write([middle - LETTER_WIDTH / 2, top + 24], "0");
    canvas.write([(middle + HALF).saturating_sub(added.len() * LETTER_WIDTH), top + 24], &added);
}
