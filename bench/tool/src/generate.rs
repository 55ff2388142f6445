//! Many distinct model files: members of the families, and variations of abstract designs.

use std::fs;
use std::ops::Range;
use std::path::Path;

use akin3d_mesh::Mesh;
use akin3d_shapes::{FAMILIES, assembly, random_pose};
use rayon::prelude::*;

const VARIATIONS: u64 = 10;
/// The descriptors' weights are fitted on lower seeds than this.
const FIRST_SEED: u64 = 1 << 20;

/// Writes the models with these numbers, each into the folder of its class.
pub fn generate(folder: &Path, numbers: Range<u64>) -> anyhow::Result<()> {
    numbers.into_par_iter().try_for_each(|number| {
        let seed = FIRST_SEED + number / 2;
        let (class, mesh) = if number % 2 == 0 {
            let family = &FAMILIES[seed as usize % FAMILIES.len()];
            (family.name.to_owned(), family.generate(seed))
        } else {
            let design = seed / VARIATIONS;
            (format!("design-{design}"), assembly(design, seed % VARIATIONS))
        };
        fs::create_dir_all(folder.join(&class))?;
        let path = folder.join(class).join(format!("{number}.ply"));
        Ok(fs::write(path, binary_ply(&mesh.transformed(random_pose(number))))?)
    })
}

/// It takes a third of the room of an STL.
fn binary_ply(mesh: &Mesh) -> Vec<u8> {
    let mut bytes = Vec::from(format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\n\
         property float y\nproperty float z\nelement face {}\n\
         property list uchar int vertex_indices\nend_header\n",
        mesh.vertices.len(),
        mesh.triangles.len()
    ));
    bytes.extend(mesh.vertices.iter().flat_map(|it| it.to_array()).flat_map(f32::to_le_bytes));
    for triangle in &mesh.triangles {
        bytes.push(3);
        bytes.extend(triangle.map(u32::to_le_bytes).as_flattened());
    }
    bytes
}
