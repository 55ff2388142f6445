//! A face's boundary as straight segments within a window of parameters.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::chart::Chart;
use crate::error::FaceFault;
use crate::fineness::Fineness;
use crate::mesh_builder::MeshBuilder;

/// How often a chord is halved where its straight image in the parameters strays from it.
const MAX_HALVINGS: u32 = 5;
/// An edge further from its surface than this many tolerances is an error, not an inaccuracy.
const MAX_GAP: f64 = 20.0;
/// The most unmatched edge ends that are bridged. More means that the boundary is broken.
const MAX_LOOSE_ENDS: usize = 2048;

/// A rectangle of parameters.
#[derive(Clone, Copy)]
pub struct Window {
    pub low: DVec2,
    pub high: DVec2,
}

impl Window {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let nothing = Self { low: DVec2::INFINITY, high: DVec2::NEG_INFINITY };
        let grow =
            |window: Self, point| Self { low: window.low.min(point), high: window.high.max(point) };
        points.into_iter().fold(nothing, grow)
    }

    pub fn is_empty(&self) -> bool {
        !self.low.cmplt(self.high).all()
    }

    /// `value` moved into the window by whole periods.
    pub fn wrap(&self, axis: usize, value: f64) -> f64 {
        self.low[axis] + (value - self.low[axis]).rem_euclid(self.high[axis] - self.low[axis])
    }

    pub fn range(&self, axis: usize) -> [f64; 2] {
        [self.low[axis], self.high[axis]]
    }
}

/// A mesh point with its surface parameters.
#[derive(Clone, Copy)]
pub struct Corner {
    pub point: u32,
    pub uv: DVec2,
    /// The point's projection onto the surface. Edges lie a little off their surfaces.
    pub foot: DVec3,
}

pub struct Outline {
    pub segments: Vec<[Corner; 2]>,
    /// One period of a periodic axis; otherwise up to each pole, or just around the segments.
    pub window: Window,
}

/// A stretch of a chord.
#[derive(Clone, Copy)]
struct Piece {
    chord: [u32; 2],
    shares: [f64; 2],
    ends: [Corner; 2],
}

impl Piece {
    /// The two pieces on either side of the point `share` of the way along. `place` gives that
    /// point's corner for each.
    fn split(
        self,
        share: f64,
        builder: &mut MeshBuilder,
        place: impl Fn(u32, &MeshBuilder) -> [Corner; 2],
    ) -> [Self; 2] {
        let ([from, to], [start, end]) = (self.shares, self.ends);
        let share = from + (to - from) * share;
        let [before, after] = place(builder.cut(self.chord, share), builder);
        [
            Self { shares: [from, share], ends: [start, before], ..self },
            Self { shares: [share, to], ends: [after, end], ..self },
        ]
    }
}

impl Outline {
    pub fn new(
        chart: &Chart,
        chords: &[[u32; 2]],
        fineness: Fineness,
        builder: &mut MeshBuilder,
    ) -> Result<Self, FaceFault> {
        let bridges = bridges(chords, builder)?;
        let mut corners = HashMap::with_capacity(chords.len());
        let mut pieces = Vec::with_capacity(chords.len());
        let mut neighbour = None;
        for &chord in chords.iter().chain(&bridges).filter(|[a, b]| a != b) {
            let ends = chord.map(|point| {
                let corner = *corners
                    .entry(point)
                    .or_insert_with(|| locate(chart, point, neighbour, builder));
                neighbour = Some(corner);
                corner
            });
            let gap = ends[0].foot.distance(builder.point(ends[0].point));
            if gap.is_nan() || gap > MAX_GAP * fineness.tolerance() {
                return Err("its edges do not lie on its surface");
            }
            let whole = Piece { chord, shares: [0.0, 1.0], ends };
            follow(chart, whole, MAX_HALVINGS, fineness, builder, &mut pieces);
        }
        let window = window(chart, &pieces)?;
        for axis in (0..2).filter(|&axis| chart.axes[axis].periodic) {
            pieces = wrap(chart, pieces, axis, window, builder);
        }
        Ok(Self { segments: pieces.iter().map(|piece| piece.ends).collect(), window })
    }
}

/// Chords across the gaps where neighbouring edges do not share a vertex.
fn bridges(chords: &[[u32; 2]], builder: &MeshBuilder) -> Result<Vec<[u32; 2]>, FaceFault> {
    let mut loose = with_parity(chords.as_flattened().to_vec(), 1);
    if loose.len() > MAX_LOOSE_ENDS {
        return Err("its edges do not join");
    }
    let mut bridges = Vec::new();
    while let Some(from) = loose.pop() {
        let distance = |at: &usize| builder.point(loose[*at]).distance_squared(builder.point(from));
        let nearest = (0..loose.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        bridges.extend(nearest.map(|at| [from, loose.swap_remove(at)]));
    }
    Ok(bridges)
}

fn locate(chart: &Chart, point: u32, neighbour: Option<Corner>, builder: &MeshBuilder) -> Corner {
    let (uv, foot) = chart.project(builder.point(point), neighbour.map(|it| (it.uv, it.foot)));
    Corner { point, uv, foot }
}

/// Moves an end that lies at a pole to where the segment meets the pole's side of the window.
fn meet_poles(chart: &Chart, mut ends: [Corner; 2]) -> [Corner; 2] {
    let [start, end] = ends;
    for (this, from) in [(0, end), (1, start)] {
        for (axis, along) in chart.axes.iter().enumerate() {
            let here = ends[this].foot;
            let touched =
                |&end: &usize| along.poles[end].is_some_and(|it| it.distance(here) <= chart.near);
            // Both poles of a horn torus are at its centre.
            let distance = |end: &usize| (along.range[*end] - from.uv[axis]).abs();
            let pole = (0..2).filter(touched).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            if let Some(end) = pole {
                ends[this].uv = from.uv;
                ends[this].uv[axis] = along.range[end];
            }
        }
    }
    ends
}

/// The short way from one end to the other, which may cross a seam.
fn stride(chart: &Chart, [start, end]: [Corner; 2]) -> DVec2 {
    let mut stride = end.uv - start.uv;
    for (axis, along) in chart.axes.iter().enumerate().filter(|(_, along)| along.periodic) {
        stride[axis] -= (stride[axis] / along.length()).round() * along.length();
    }
    stride
}

/// Adds `piece`, halved until the straight line between its parameters follows it.
fn follow(
    chart: &Chart,
    piece: Piece,
    halvings: u32,
    fineness: Fineness,
    builder: &mut MeshBuilder,
    pieces: &mut Vec<Piece>,
) {
    let ends = meet_poles(chart, piece.ends);
    let [start, end] = ends;
    let length = start.foot.distance(end.foot);
    if halvings > 0 && length > fineness.min_length() {
        let middle = chart.point(start.uv + stride(chart, ends) / 2.0) - start.foot;
        let direction = (end.foot - start.foot) / length;
        let stray = middle.distance(direction * middle.dot(direction).clamp(0.0, length));
        if stray > fineness.tolerance().min(0.1 * length) {
            let place =
                |point, builder: &MeshBuilder| [locate(chart, point, Some(start), builder); 2];
            for half in piece.split(0.5, builder, place) {
                follow(chart, half, halvings - 1, fineness, builder, pieces);
            }
            return;
        }
    }
    pieces.push(Piece { ends, ..piece });
}

fn window(chart: &Chart, pieces: &[Piece]) -> Result<Window, FaceFault> {
    let parameters = || pieces.iter().flat_map(|piece| piece.ends).map(|corner| corner.uv);
    let mut window = Window::around(parameters());
    for (axis, along) in chart.axes.iter().enumerate() {
        if along.periodic {
            let start = widest_gap(parameters().map(|uv| uv[axis]), along.length());
            window.low[axis] = start.unwrap_or(along.range[0]);
            window.high[axis] = window.low[axis] + along.length();
            continue;
        }
        if pieces.is_empty() || along.poles[0].is_some() {
            window.low[axis] = along.range[0];
        }
        if pieces.is_empty() || along.poles[1].is_some() {
            window.high[axis] = along.range[1];
        }
    }
    (window.high - window.low).is_finite().then_some(window).ok_or("it has no boundary")
}

/// The middle of the widest gap between values on a circle. No corner lies near a seam put there.
fn widest_gap(values: impl Iterator<Item = f64>, period: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.map(|value| value.rem_euclid(period)).collect();
    values.sort_unstable_by(f64::total_cmp);
    values.push(values.first()? + period);
    let widest = values.array_windows().max_by(|[a, b], [c, d]| (b - a).total_cmp(&(d - c)));
    widest.map(|&[from, to]| from.midpoint(to))
}

/// Brings the pieces into one period along `axis`, cutting those that cross its ends.
fn wrap(
    chart: &Chart,
    pieces: Vec<Piece>,
    axis: usize,
    window: Window,
    builder: &mut MeshBuilder,
) -> Vec<Piece> {
    let [low, high] = window.range(axis);
    let mut wrapped = Vec::with_capacity(pieces.len() + 4);
    for mut piece in pieces {
        for corner in &mut piece.ends {
            corner.uv[axis] = window.wrap(axis, corner.uv[axis]);
        }
        let ([start, end], stride) = (piece.ends, stride(chart, piece.ends));
        if (end.uv[axis] - start.uv[axis] - stride[axis]).abs() < (high - low) / 2.0 {
            wrapped.push(piece);
            continue;
        }
        let sides = if stride[axis] > 0.0 { [high, low] } else { [low, high] };
        let share = (sides[0] - start.uv[axis]) / stride[axis];
        let mut uv = start.uv + share * stride;
        let foot = chart.point(uv);
        let copies = sides.map(|side| {
            uv[axis] = side;
            uv
        });
        wrapped.extend(
            piece.split(share, builder, |point, _| copies.map(|uv| Corner { point, uv, foot })),
        );
    }
    wrapped
}

/// The values that occur an even number of times, ascending.
pub fn paired<T: Ord + Copy>(values: Vec<T>) -> Vec<T> {
    with_parity(values, 0)
}

fn with_parity<T: Ord + Copy>(mut values: Vec<T>, parity: usize) -> Vec<T> {
    values.sort_unstable();
    values.chunk_by(T::eq).filter(|run| run.len() % 2 == parity).map(|run| run[0]).collect()
}
