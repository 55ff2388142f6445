//! The constrained Delaunay triangulation of a face's window, and which triangles are inside.

use glam::{DVec2, DVec3};
use spade::PositionInTriangulation::{OnEdge, OnFace};
use spade::handles::{FaceHandle, FixedDirectedEdgeHandle, FixedVertexHandle, InnerTag};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::chart::{Chart, on_axis};
use super::outline::{Corner, Outline, Window};
use super::spacing::Spacing;
use crate::error::FaceFault;
use crate::mesh_builder::MeshBuilder;

pub const TANGLED: FaceFault = "its boundary is tangled";

#[derive(Clone, Copy)]
pub struct Node {
    /// The parameters, stretched so that good triangles are about equilateral.
    position: Point2<f64>,
    pub corner: Corner,
}

impl HasPosition for Node {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.position
    }
}

/// Each edge holds a signed count of the boundary segments along it, positive from its lower vertex
/// to its higher. Each triangle holds whether it is inside.
pub type Triangles = ConstrainedDelaunayTriangulation<Node, (), i32, bool>;
type Triangle<'a> = FaceHandle<'a, InnerTag, Node, (), CdtEdge<i32>, bool>;

pub struct Domain<'a> {
    pub chart: &'a Chart<'a>,
    pub window: Window,
    pub triangles: Triangles,
    pub stretch: DVec2,
    /// The mesh point for the pole at each end of each axis.
    poles: [[Option<u32>; 2]; 2],
    /// A vertex beyond the boundary, unless the surface is closed all round.
    pub beyond: Option<FixedVertexHandle>,
    builder: &'a mut MeshBuilder,
}

impl<'a> Domain<'a> {
    pub fn new(
        chart: &'a Chart<'a>,
        outline: &Outline,
        spacing: Option<&Spacing>,
        builder: &'a mut MeshBuilder,
    ) -> Result<Self, FaceFault> {
        let (mut window, mut open_corner) = (outline.window, None);
        let margin = (window.high - window.low) / 4.0;
        for (axis, along) in chart.axes.iter().enumerate() {
            let is_open = |end: usize| {
                !along.periodic && along.poles[end].is_none() && !outline.segments.is_empty()
            };
            if is_open(0) {
                window.low[axis] -= margin[axis];
                open_corner = Some(0);
            }
            if is_open(1) {
                window.high[axis] += margin[axis];
                open_corner = Some(3);
            }
        }
        let mut domain = Self {
            chart,
            window,
            triangles: Triangles::new(),
            stretch: spacing.map_or(DVec2::ONE, Spacing::density),
            poles: [[None; 2]; 2],
            beyond: None,
            builder,
        };
        for corner in outline.segments.as_flattened() {
            if let Some((axis, end)) = domain.pole_at(corner.uv) {
                domain.poles[axis][end] = Some(corner.point);
            }
        }
        let frame = domain.add_frame(spacing)?;
        domain.beyond = open_corner.map(|corner: usize| frame[corner]);
        domain.add_boundary(&outline.segments)?;
        Ok(domain)
    }

    /// The axis and the end of the pole on whose side `uv` lies.
    pub fn pole_at(&self, uv: DVec2) -> Option<(usize, usize)> {
        [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().find(|&(axis, end)| {
            let along = &self.chart.axes[axis];
            along.poles[end].is_some() && uv[axis] == along.range[end]
        })
    }

    fn position(&self, uv: DVec2) -> Point2<f64> {
        let stretched = (uv - self.window.low) * self.stretch;
        spade::mitigate_underflow(Point2::new(stretched.x, stretched.y))
    }

    /// The one or two triangles that hold `uv`; none if it is on a vertex or on the boundary.
    pub fn triangles_at(
        &self,
        uv: DVec2,
        nearby: FixedVertexHandle,
    ) -> impl Iterator<Item = Triangle<'_>> {
        let triangles = &self.triangles;
        let found =
            match uv.is_finite().then(|| triangles.locate_with_hint(self.position(uv), nearby)) {
                Some(OnFace(face)) => [Some(triangles.face(face)), None],
                Some(OnEdge(edge)) if !triangles.is_constraint_edge(edge.as_undirected()) => {
                    let edge = triangles.directed_edge(edge);
                    [edge.face().as_inner(), edge.rev().face().as_inner()]
                }
                _ => [None; 2],
            };
        found.into_iter().flatten()
    }

    /// A corner for a new point of the surface.
    pub fn corner_at(&mut self, uv: DVec2, foot: DVec3) -> Corner {
        let point = match self.pole_at(uv) {
            Some((axis, end)) => {
                *self.poles[axis][end].get_or_insert_with(|| self.builder.add_point(foot))
            }
            None => self.builder.add_point(foot),
        };
        Corner { point, uv, foot }
    }

    pub fn insert(&mut self, corner: Corner) -> Result<FixedVertexHandle, FaceFault> {
        let node = Node { position: self.position(corner.uv), corner };
        self.triangles.insert(node).map_err(|_| "its coordinates are out of range")
    }

    /// Adds the window's corners, and a copy of each pole for every line that runs into it.
    fn add_frame(
        &mut self,
        spacing: Option<&Spacing>,
    ) -> Result<Vec<FixedVertexHandle>, FaceFault> {
        let Window { low, high } = self.window;
        let mut corners: Vec<Corner> = Vec::new();
        for uv in [low, DVec2::new(high.x, low.y), DVec2::new(low.x, high.y), high] {
            let one_with = |other: &&Corner| {
                (0..2).all(|axis| self.chart.axes[axis].periodic || other.uv[axis] == uv[axis])
            };
            corners.push(match corners.iter().find(one_with) {
                Some(&twin) => Corner { uv, ..twin },
                None => self.corner_at(uv, self.chart.point(uv)),
            });
        }
        for (axis, along) in self.chart.axes.iter().enumerate() {
            let lines = spacing.map_or(&[][..], |spacing| &spacing.lines[1 - axis]);
            for (pole, value) in along.poles.into_iter().zip(along.range) {
                if let (Some(pole), [_, inner @ .., _]) = (pole, lines) {
                    corners.extend(
                        inner.iter().map(|&it| self.corner_at(on_axis(axis, value, it), pole)),
                    );
                }
            }
        }
        corners.into_iter().map(|corner| self.insert(corner)).collect()
    }

    /// Makes every segment an edge. Where two cross, as chords of curves that nearly touch do,
    /// both are divided.
    fn add_boundary(&mut self, segments: &[[Corner; 2]]) -> Result<(), FaceFault> {
        // Insertion goes from coarse to fine. In order, each point on an arc would flip all earlier
        // edges.
        let mut order: Vec<usize> = (0..segments.len()).collect();
        order.sort_by_key(|at| std::cmp::Reverse(at.trailing_zeros()));
        let mut starts = vec![FixedVertexHandle::from_index(0); segments.len()];
        for at in order {
            starts[at] = self.insert(segments[at][0])?;
        }
        let mut pending = Vec::with_capacity(segments.len());
        for (at, [_, end]) in segments.iter().enumerate() {
            let shared = [at + 1, at.wrapping_sub(1)]
                .into_iter()
                .find(|&next| segments.get(next).is_some_and(|[start, _]| start.uv == end.uv));
            let end = shared.map_or_else(|| self.insert(*end), |next| Ok(starts[next]))?;
            pending.push((starts[at], end, 1));
        }
        let mut crossings_left = 100 + segments.len();
        while let Some((from, to, count)) = pending.pop() {
            if from == to {
                continue;
            }
            let edges = self.triangles.try_add_constraint(from, to);
            if edges.is_empty() {
                crossings_left = crossings_left.checked_sub(1).ok_or(TANGLED)?;
                pending.extend(self.uncross(from, to, count)?);
            }
            for edge in edges {
                let along = count * self.direction(edge);
                *self.triangles.undirected_edge_data_mut(edge.as_undirected()).data_mut() += along;
            }
        }
        Ok(())
    }

    /// 1 where `edge` runs the way in which the boundary is counted, otherwise -1.
    pub fn direction(&self, edge: FixedDirectedEdgeHandle) -> i32 {
        let [from, to] = self.triangles.directed_edge(edge).vertices();
        if from.index() < to.index() { 1 } else { -1 }
    }

    /// Takes out the first edge in the way of a segment, and gives the four halves of the two.
    fn uncross(
        &mut self,
        from: FixedVertexHandle,
        to: FixedVertexHandle,
        count: i32,
    ) -> Result<[(FixedVertexHandle, FixedVertexHandle, i32); 4], FaceFault> {
        let other = self.triangles.get_conflicting_edges_between_vertices(from, to).next();
        let other = other.ok_or(TANGLED)?;
        let (edge, [left, right]) = (other.fix(), other.vertices().map(|vertex| vertex.fix()));
        let counted = self.triangles.undirected_edge_data_mut(edge.as_undirected()).data_mut();
        let other_count = std::mem::take(counted) * self.direction(edge);
        self.triangles.remove_constraint_edge(edge.as_undirected());

        let handles = [from, to, left, right];
        let [a, b, c, d] = handles.map(|vertex| self.triangles.vertex(vertex).data().corner);
        let share = (c.uv - a.uv).perp_dot(d.uv - c.uv) / (b.uv - a.uv).perp_dot(d.uv - c.uv);
        let share = if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.5 };
        let uv = a.uv.lerp(b.uv, share);
        // A crossing very near an end is snapped to it, or the halves would cross again.
        let snap = 1e-6 * ((b.uv - a.uv) * self.stretch).length();
        let at_end =
            [a, b, c, d].iter().position(|end| ((end.uv - uv) * self.stretch).length() < snap);
        let crossing = match at_end {
            Some(end) => handles[end],
            None => {
                let corner = self.corner_at(uv, a.foot.lerp(b.foot, share));
                self.insert(corner)?
            }
        };
        Ok([
            (from, crossing, count),
            (crossing, to, count),
            (left, crossing, other_count),
            (crossing, right, other_count),
        ])
    }

    /// The corners of each triangle that is inside, anticlockwise.
    pub fn inside(&self) -> impl Iterator<Item = [Corner; 3]> {
        let inside = self.triangles.inner_faces().filter(|face| *face.data());
        inside.map(|face| face.vertices().map(|vertex| vertex.data().corner))
    }

    /// Adds the triangles that are inside to the mesh.
    pub fn emit(self, flipped: bool) {
        let triangles: Vec<_> = self.inside().map(|corners| corners.map(|it| it.point)).collect();
        for [a, b, c] in triangles {
            self.builder.add_triangle(if flipped { [a, c, b] } else { [a, b, c] });
        }
    }
}
