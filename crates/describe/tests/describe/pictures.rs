//! Pictures for people.

use akin3d_describe::{Picture, picture};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_shapes::random_pose;

use crate::solids::{cuboid, lopsided, sphere};

fn coverage(picture: &Picture) -> f32 {
    let alphas = picture.pixels.iter().map(|pixel| f32::from(pixel[3]) / 255.0);
    alphas.sum::<f32>() / picture.pixels.len() as f32
}

#[test]
fn a_sphere_is_a_soft_edged_disc_lit_from_above() {
    let ball = picture(&sphere(), 101);
    assert!((coverage(&ball) - std::f32::consts::PI * 0.46 * 0.46).abs() < 0.02);
    assert!(ball.pixels.iter().any(|pixel| (1..255).contains(&pixel[3])));
    assert!(ball.pixels[25 * 101 + 50][1] > ball.pixels[75 * 101 + 50][1] + 30);
}

#[test]
fn a_sheet_is_never_seen_from_its_edge() {
    for seed in 0..60 {
        let sheet = cuboid(DVec3::new(3.0, 2.0, 0.0)).transformed(random_pose(seed));
        assert!(coverage(&picture(&sheet, 64)) > 0.12, "{seed}");
    }
}

#[test]
fn size_and_winding_do_not_show() {
    let usual = picture(&lopsided(), 64);
    for scale in [2f64.powi(-60), 2f64.powi(60)] {
        let mut copy = lopsided().transformed(DAffine3::from_scale(DVec3::splat(scale)));
        copy.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        let pixels = picture(&copy, 64).pixels;
        let pairs = pixels.as_flattened().iter().zip(usual.pixels.as_flattened());
        assert!(pairs.filter(|(a, b)| a.abs_diff(**b) > 4).count() < 20);
    }
}

#[test]
fn a_mesh_without_area_is_blank() {
    assert_eq!(picture(&Mesh::default(), 0).pixels, [[0; 4]]);
}

#[test]
fn the_png_holds_the_pixels() {
    let drawn = picture(&lopsided(), 30);
    let mut reader = png::Decoder::new(std::io::Cursor::new(drawn.to_png())).read_info().unwrap();
    let mut bytes = vec![0; 30 * 30 * 4];
    reader.next_frame(&mut bytes).unwrap();
    assert_eq!(bytes, drawn.pixels.as_flattened());
}
