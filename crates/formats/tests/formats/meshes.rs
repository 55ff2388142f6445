//! STL, OFF, OBJ and PLY as people save them, and as they get damaged.

use std::fs;

use akin3d_formats::{Error, NoSideFiles, read, read_path};
use akin3d_mesh::Scene;

use crate::samples::faults;

/// A right triangle with legs of 2.5 and 4, so with an area of 5.
const TEXTS: [(&str, &str); 4] = [
    ("a.obj", "v 0 0 0\nv 2.5 0 0\nv 0 4 0\nf 1 2 3\n"),
    ("a.OFF", "OFF\n3 1 0\n0 0 0\n2.5 0 0\n0 4 0\n3 0 1 2\n"),
    (
        "a.stl",
        "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2.5 0 0\nvertex 0 4 0\n\
         endloop\nendfacet\nendsolid a\n",
    ),
    (
        "a.ply",
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
         property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
         0 0 0\n2.5 0 0\n0 4 0\n3 0 1 2\n",
    ),
];

pub fn scene(name: &str, content: impl AsRef<[u8]>) -> Result<Scene, Error> {
    read(content.as_ref(), name.as_ref(), &mut NoSideFiles)
}

pub fn area(name: &str, content: impl AsRef<[u8]>) -> f64 {
    scene(name, content).unwrap_or_else(|reason| panic!("{name}: {reason}")).to_mesh().area()
}

pub fn reason(name: &str, content: impl AsRef<[u8]>) -> String {
    scene(name, content).expect_err(name).to_string()
}

/// A unit cube as binary STL, with `count` in its header.
fn cube(count: u32) -> Vec<u8> {
    let mut bytes = fs::read(faults().join("match-cube.stl")).unwrap();
    bytes[80..84].copy_from_slice(&count.to_le_bytes());
    bytes
}

#[test]
fn the_way_that_text_is_saved_changes_nothing() {
    for (name, text) in TEXTS {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let stray_bytes = text
            .replacen('\n', "\n# caf?\n", 1)
            .bytes()
            .map(|b| if b == b'?' { 0xe9 } else { b })
            .collect();
        let saved = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace(' ', " \t "),
            text.replace('\n', " # note\n\n  "),
            text.replace("2.5", "2,5"),
            text.replace("2.5", "+25E-1"),
            text.to_uppercase(),
            text.trim_end().into(),
            format!("\u{feff}{text}"),
            format!("{text}\u{1a}"),
        ];
        for bytes in saved.map(String::into_bytes).into_iter().chain([utf16, stray_bytes]) {
            assert_eq!(area(name, &bytes), 5.0, "{:?}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn text_that_is_cut_off_anywhere_never_gives_another_shape() {
    for (name, text) in TEXTS {
        for end in 0..text.len() {
            if let Ok(scene) = scene(name, &text[..end]) {
                assert!(end >= text.len() - " a\n".len(), "{:?}", &text[..end]);
                assert_eq!(scene.to_mesh().area(), 5.0);
            }
        }
    }
}

#[test]
fn a_text_stl_far_from_the_origin_keeps_its_size_and_its_place() {
    let mesh =
        scene("a.stl", TEXTS[2].1.replace("vertex ", "vertex 100000000")).unwrap().into_mesh();
    assert_eq!((mesh.area(), mesh.points().nth(1).unwrap().x), (5.0, 1_000_000_002.5));
}

#[test]
fn a_bad_number_is_named_with_its_line() {
    let found = reason("a.obj", "v 0 0 0\r\nv 1.2.3 0 0\r\n");
    assert!(found.contains("line 2 has \"1.2.3\""), "{found}");
    assert!(reason("a.obj", "v 1,2,3\nv 0 0 0\n").contains("decimal comma"));
}

#[test]
fn stand_ins_and_files_without_a_surface_are_named() {
    let cases = [
        ("a.glb", " \n", "empty"),
        ("a.ply", "<!DOCTYPE html>\n<title>404</title>", "HTML"),
        ("a.obj", "v 0 0 0\nv 1 0 0\n", "point cloud"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", "only lines"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "zero area"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 -3\n", "out of range"),
        ("a.obj", "d\u{86}\0\0.text", "compiler"),
        ("a.obj", "v\u{a0}0 0 0\n", "no-break space"),
        ("a.off", "4OFF\n0 0 0\n", "4OFF"),
        ("a.IGS", "", "IGES is unsupported"),
    ];
    for (name, content, cause) in cases {
        assert!(reason(name, content).contains(cause), "{}", reason(name, content));
    }
}

#[test]
fn faces_with_no_finite_place_are_left_out_and_the_model_is_marked() {
    for bad in ["nan", "-inf", "1.#QNAN", "1e300"] {
        let scene = scene("a.obj", format!("v 0 {bad} 0\n{}f 2 3 4\n", TEXTS[0].1)).unwrap();
        assert!(scene.partial);
        assert_eq!((scene.parts[0].mesh.vertices.len(), scene.to_mesh().area()), (3, 5.0));
    }
    let mut bytes = cube(12);
    bytes[96..100].copy_from_slice(&f32::NAN.to_le_bytes());
    assert!(scene("a.stl", &bytes).unwrap().partial);
    assert_eq!(area("a.stl", &bytes), 5.5);
}

#[test]
fn a_wrong_facet_count_or_spare_bytes_do_not_change_a_binary_stl() {
    for count in [0, 5, 12, 600] {
        assert_eq!(area("a.stl", cube(count)), 6.0, "{count}");
    }
    for spare in [&[0; 100][..], &[b' '; 100], &[0xff; 77], &b"Exported by a tool. ".repeat(9)] {
        let scene = scene("a.stl", [&cube(12), spare].concat()).unwrap();
        assert_eq!((scene.triangle_count(), scene.partial), (12, false));
    }
}

#[test]
fn a_binary_stl_that_is_cut_off_is_refused_even_between_facets() {
    for end in 40..84 + 50 * 12 {
        assert!(reason("a.stl", &cube(12)[..end]).contains("cut off"), "{end}");
    }
}

#[test]
fn an_unfinished_download_that_is_filled_with_zeros_is_refused() {
    let mut stl = fs::read(faults().join("match-hand.stl")).unwrap();
    stl[84 + 50 * 31..].fill(0);
    let obj = [TEXTS[0].1.as_bytes(), &[0; 4096]].concat();
    assert!(
        reason("a.stl", stl).contains("zero bytes") && reason("a.obj", obj).contains("zero bytes")
    );
}

#[test]
fn a_binary_stl_whose_facets_are_shifted_by_a_stray_byte_is_refused() {
    let mut stl = fs::read(faults().join("match-hand.stl")).unwrap();
    stl.insert(1000, b'\r');
    assert!(reason("a.stl", stl).contains("copied as text"));
}

#[test]
fn a_header_that_claims_four_billion_triangles_is_refused_by_the_limit() {
    let off = TEXTS[1].1.replace("3 1 0", "3 4000000000 0");
    let ply = TEXTS[3].1.replace("face 1", "face 4000000000");
    for found in [reason("a.stl", cube(4_000_000_000)), reason("a.off", off), reason("a.ply", ply)]
    {
        assert!(found.contains("limit of 100 million"), "{found}");
    }
    assert!(reason("a.off", "OFF\n4000000000000 1 0\n0 0 0\n").contains("cut off"));
}

#[test]
fn binary_off_is_read_in_the_layouts_of_geomview_and_pmp() {
    let points = [0.0, 0.0, 0.0, 2.5, 0.0, 0.0, 0.0, 4.0, 0.0].map(f32::to_bits);
    let words = [&[3, 1, 0][..], &points, &[3, 0, 1, 2]].concat();
    let geomview = words.iter().chain(&[1, 0]).flat_map(|word| word.to_be_bytes()).collect();
    let pmp = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    for body in [geomview, pmp] {
        assert_eq!(area("a.off", [b"OFF BINARY\n".to_vec(), body].concat()), 5.0);
    }
}

#[test]
fn obj_objects_become_named_parts_with_only_their_own_vertices() {
    let unused = "v 9 9 9\n".repeat(50);
    let text = format!(
        "v 0 0 0\nv 1 0 0\n{unused}v 0 1 0\nv 0 0 2\no lid\nf 1 2 -2\no the base\nf 1/1 \\\n 2/1 -1/1\n"
    );
    let parts = scene("a.obj", text).unwrap().parts;
    let found: Vec<_> =
        parts.iter().map(|p| (&*p.name, p.mesh.vertices.len(), p.mesh.area())).collect();
    assert_eq!(found, [("lid", 3, 0.5), ("the base", 3, 1.0)]);
}

#[test]
fn a_concave_quad_is_cut_along_its_inner_diagonal_from_any_corner() {
    for face in ["1 2 3 4", "2 3 4 1", "3 4 1 2", "4 1 2 3"] {
        assert_eq!(area("a.obj", format!("v 0 0 0\nv 4 0 0\nv 1 1 0\nv 0 4 0\nf {face}\n")), 4.0);
    }
}

#[test]
fn rounding_follows_the_digits_of_text_and_the_magnitude_of_singles() {
    let rounding =
        |x| scene("a.obj", format!("v 0 0 0\nv {x} 0 0\nv 0 1 0\nf 1 2 3\n")).unwrap().rounding;
    // Half of the last place on each of three axes, and a little for singles.
    assert!((0.866e-3..0.95e-3).contains(&rounding("123.456")));
    let three_places = "v 1.001 2.002 3.003\nv 14.004 5.005 6.006\nv 7.007 18.008 9.009\nf 1 2 3\n";
    assert!((0.866e-3..0.9e-3).contains(&scene("a.obj", three_places).unwrap().rounding));
    // A few short numbers are exact.
    assert!(rounding("250.5") < 1e-4);
    assert!((0.866e-2..0.9e-2).contains(&rounding("1.23456e+03")));
    let binary = read_path(&faults().join("match-cube.stl")).unwrap().rounding;
    assert!((0.6e-7..3e-7).contains(&binary));
}
