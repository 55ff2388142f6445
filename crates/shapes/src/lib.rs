//! Seeded generated shapes: named families of everyday things, and abstract assemblies.
//!
//! They are the demo's library, the material of tests and benchmarks, and all that the default
//! descriptors' projections are fitted on. A shape is a union of closed parts that may overlap.

mod assembly;
mod families;
mod kit;
mod outline;
mod prints;
mod solid;

use akin3d_mesh::glam::{DAffine3, DQuat, DVec3};
pub use assembly::assembly;
pub use families::{FAMILIES, Family};
pub use prints::{REVISION, SUPPORTED_COPY, print_files};

/// A random rigid transform: a uniform rotation, and a translation of up to 100 along each axis.
pub fn random_pose(seed: u64) -> DAffine3 {
    let kit = kit::Kit::new("pose", [seed, 0]);
    // Shoemake, "Uniform random rotations", 1992.
    let share = kit.range(0., 1.);
    let [(x, y), (z, w)] = [share, 1. - share].map(|share| {
        let [cos, sin] = outline::polar(share.sqrt(), kit.range(0., 360.));
        (cos, sin)
    });
    let shift = DVec3::from_array([(); 3].map(|()| kit.within(100.)));
    DAffine3::from_rotation_translation(DQuat::from_xyzw(x, y, z, w), shift)
}

#[cfg(test)]
mod tests {
    use akin3d_mesh::Mesh;

    use super::*;

    fn assert_usable(mesh: &Mesh, name: &str) {
        assert!(mesh.vertices.iter().all(|vertex| vertex.is_finite()), "{name}");
        assert!((12..12_000).contains(&mesh.triangles.len()), "{name}: {}", mesh.triangles.len());
        assert!(mesh.area() > 0., "{name}");
    }

    #[test]
    fn a_seed_fixes_a_member_and_each_seed_gives_another() {
        for family in FAMILIES {
            assert_eq!(family.generate(7), family.generate(7), "{}", family.name);
            let mut proportions: Vec<f64> = (0..20)
                .map(|seed| {
                    let mesh = family.generate(seed);
                    assert_usable(&mesh, family.name);
                    mesh.area() / f64::from(mesh.bounds().size().length_squared())
                })
                .collect();
            proportions.sort_by(f64::total_cmp);
            proportions.dedup();
            assert_eq!(proportions.len(), 20, "{}", family.name);
        }
    }

    #[test]
    fn variations_of_a_design_are_closer_than_two_designs() {
        let proportions = |design, variation| {
            let mesh = assembly(design, variation);
            assert_usable(&mesh, &format!("design {design}"));
            mesh.bounds().size().normalize()
        };
        let (mut within, mut between) = (0., 0.);
        for design in 0..200 {
            let first = proportions(design, 0);
            within += first.distance(proportions(design, 1));
            between += first.distance(proportions(design + 1, 0));
        }
        assert!(within > 0. && within < 0.5 * between, "{within} against {between}");
    }

    #[test]
    fn poses_are_rigid_and_favour_no_direction() {
        let mut sum = DVec3::ZERO;
        for seed in 0..1000 {
            let turn = random_pose(seed).matrix3;
            assert!((turn.determinant() - 1.).abs() < 1e-9);
            sum += turn.z_axis;
        }
        assert!(sum.length() < 100., "{sum}");
    }
}
