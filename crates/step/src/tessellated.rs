//! The triangles that an AP242 file gives ready-made.

use std::collections::HashMap;

use akin3d_mesh::Mesh;
use glam::DVec3;
use stepmesh::p21::Value;

use crate::exchange::{Entity, as_list};
use crate::units::Units;
use crate::{Error, placement};

/// Triangles gathered from tessellated faces, which may share their lists of points.
#[derive(Default)]
pub struct Triangles {
    points: Vec<DVec3>,
    /// Where each list of coordinates starts among the points.
    starts: HashMap<u64, u32>,
    triangles: Vec<[u32; 3]>,
}

impl Triangles {
    /// Adds a triangulated face or surface set, simple or complex.
    pub fn add(&mut self, face: Entity, units: Units) -> Result<(), Error> {
        let complex = face.kind().starts_with("COMPLEX_");
        let list = face.entity(1)?;
        let rows = list.list(2)?;
        let start = self.start_of(list, rows, units)?;
        let renumbered = face.list(face.counted_back(if complex { 3 } else { 2 })).unwrap_or(&[]);
        let position = |value: &Value, count: usize| match *value {
            Value::Int(number) if (1..=count as i64).contains(&number) => Some(number as usize - 1),
            _ => None,
        };
        let corner = |value: &Value| {
            let value = match renumbered {
                [] => value,
                _ => &renumbered[position(value, renumbered.len())?],
            };
            Some(start + position(value, rows.len())? as u32)
        };
        let runs = |back| -> Result<Vec<Vec<u32>>, Error> {
            (face.list(face.counted_back(back)).unwrap_or(&[]).iter())
                .map(|run| as_list(run)?.iter().map(corner).collect())
                .collect::<Option<_>>()
                .ok_or_else(|| face.invalid("a triangle names a point that is not in the list"))
        };
        // A plain triangle is a fan of one.
        let (strips, fans) = (if complex { runs(2)? } else { Vec::new() }, runs(1)?);
        let from_strips = strips.iter().flat_map(|strip| {
            let alternate = |(at, &[a, b, c]): (usize, &[u32; 3])| {
                if at % 2 == 0 { [a, b, c] } else { [b, a, c] }
            };
            strip.array_windows().enumerate().map(alternate)
        });
        let from_fans =
            fans.iter().flat_map(|fan| fan.array_windows().skip(1).map(|&[b, c]| [fan[0], b, c]));
        let distinct = |&[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
        self.triangles.extend(from_strips.chain(from_fans).filter(distinct));
        Ok(())
    }

    fn start_of(&mut self, list: Entity, rows: &[Value], units: Units) -> Result<u32, Error> {
        if let Some(&start) = self.starts.get(&list.id) {
            return Ok(start);
        }
        let start = self.points.len() as u32;
        for row in rows {
            let point = as_list(row).and_then(placement::coordinates);
            let point = point.ok_or_else(|| list.invalid("expected three finite numbers"))?;
            self.points.push(point * units.length_mm);
        }
        self.starts.insert(list.id, start);
        Ok(start)
    }

    pub fn into_mesh(self) -> Mesh {
        Mesh::from_points(&self.points, self.triangles)
    }
}
