//! An exact verdict is exact for thin parts, far-off parts and parts with stray triangles.

use std::f64::consts::TAU;

use crate::sandbox::Sandbox;

type Point = [f64; 3];
type Triangles = Vec<[Point; 3]>;

const TEXT_FORMATS: [&str; 5] = ["stl", "obj", "off", "ply", "amf"];
const FAR: Point = [1e7, 5e6, 300.0];
const NULL_FACE: [Point; 3] = [[0.0; 3]; 3];
const SPECK: [Point; 3] = [[1e6, 0.0, 0.0], [1e6, 0.5, 0.0], [1e6, 0.0, 0.5]];

fn quads(quads: impl IntoIterator<Item = [Point; 4]>) -> Triangles {
    quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

fn block(sides: Point) -> Triangles {
    let corner = |bits: u8| [0, 1, 2].map(|axis| sides[axis] * f64::from(bits >> axis & 1));
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    quads(faces.map(|face| face.map(corner)))
}

fn washer(outer: f64) -> Triangles {
    let profile = [(1.6, 0.0), (outer, 0.0), (outer, 0.5), (1.6, 0.5)];
    let at = |step: usize, corner: usize| {
        let (angle, (radius, z)) = (TAU * (step % 32) as f64 / 32.0, profile[corner % 4]);
        [radius * angle.cos(), radius * angle.sin(), z]
    };
    let cells = (0..32).flat_map(|i| (0..4).map(move |j| (i, j)));
    quads(cells.map(|(i, j)| [at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]))
}

fn mapped(triangles: Triangles, map: impl Fn(Point) -> Point) -> Triangles {
    triangles.into_iter().map(|corners| corners.map(&map)).collect()
}

fn far(triangles: Triangles) -> Triangles {
    mapped(triangles, |point| [0, 1, 2].map(|axis| point[axis] + FAR[axis]))
}

fn turned(triangles: Triangles) -> Triangles {
    let turn =
        |[x, y, z]: Point| [z, x * 1f64.cos() - y * 1f64.sin(), x * 1f64.sin() + y * 1f64.cos()];
    mapped(triangles, |point| turn(turn(point)))
}

fn after(first: [Point; 3], rest: Triangles) -> Triangles {
    [vec![first], rest].concat()
}

fn shortest(number: f64) -> String {
    number.to_string()
}

fn text(format: &str, triangles: &Triangles, number: fn(f64) -> String) -> String {
    let points = |line: fn([String; 3]) -> String| -> String {
        triangles.as_flattened().iter().map(|point| line(point.map(number))).collect()
    };
    let faces = |line: fn(usize, usize, usize) -> String| -> String {
        (0..triangles.len()).map(|face| line(3 * face, 3 * face + 1, 3 * face + 2)).collect()
    };
    let lists =
        points(|point| point.join(" ") + "\n") + &faces(|a, b, c| format!("3 {a} {b} {c}\n"));
    let (corners, count) = (3 * triangles.len(), triangles.len());
    match format {
        "stl" => {
            let facet = |corners: &[Point; 3]| {
                let lines =
                    corners.map(|point| format!("vertex {}\n", point.map(number).join(" ")));
                format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", lines.concat())
            };
            format!("solid\n{}endsolid\n", triangles.iter().map(facet).collect::<String>())
        }
        "obj" => {
            points(|point| format!("v {}\n", point.join(" ")))
                + &faces(|a, b, c| format!("f {} {} {}\n", a + 1, b + 1, c + 1))
        }
        "off" => format!("OFF\n{corners} {count} 0\n{lists}"),
        "ply" => format!(
            "ply\nformat ascii 1.0\nelement vertex {corners}\nproperty double x\n\
             property double y\nproperty double z\nelement face {count}\n\
             property list uchar int vertex_indices\nend_header\n{lists}"
        ),
        _ => format!(
            "<amf><object id=\"0\"><mesh><vertices>{}</vertices><volume>{}</volume></mesh></object></amf>",
            points(|[x, y, z]| format!(
                "<vertex><coordinates><x>{x}</x><y>{y}</y><z>{z}</z></coordinates></vertex>"
            )),
            faces(|a, b, c| format!("<triangle><v1>{a}</v1><v2>{b}</v2><v3>{c}</v3></triangle>")),
        ),
    }
}

/// Checks in each format whether `a`, written in full, and `b`, written by `number`, are the same.
#[track_caller]
fn expect_same(is_same: bool, a: &Triangles, b: &Triangles, number: fn(f64) -> String) {
    let sandbox = Sandbox::with_file();
    for format in TEXT_FORMATS {
        let names = ["a", "b"].map(|name| format!("{name}.{format}"));
        sandbox.write(&names[0], text(format, a, shortest));
        sandbox.write(&names[1], text(format, b, number));
        let verdict = &sandbox.json(&["compare", &names[0], &names[1]])["verdict"];
        assert_eq!(verdict == "same", is_same, "{format}: {verdict}");
    }
}

#[test]
fn sheets_of_two_thicknesses_are_not_the_same() {
    for (side, thickness) in [(250.0, 0.25), (250.5, 0.21), (1000.0, 0.21), (1234.56, 0.22)] {
        let (thin, thick) = (block([side, side, 0.2]), block([side, side, thickness]));
        expect_same(false, &thin, &thick, shortest);
    }
    let [thin, thick] = [0.2, 0.25].map(|thickness| far(block([250.0, 250.0, thickness])));
    expect_same(false, &thin, &thick, shortest);
}

#[test]
fn copies_with_six_digits_or_three_decimals_are_the_same() {
    for part in [block([250.0, 250.0, 0.2]), mapped(washer(3.5), |it| it.map(|x| 9.0 * x))] {
        expect_same(true, &part, &turned(part.clone()), |number| format!("{number:.5e}"));
        expect_same(true, &part, &turned(part.clone()), |number| format!("{number:.3}"));
    }
}

#[test]
fn a_first_face_with_no_area_does_not_blur_a_far_part() {
    let with_null_face = |outer| after(NULL_FACE, far(washer(outer)));
    expect_same(true, &far(washer(3.5)), &with_null_face(3.5), shortest);
    expect_same(false, &with_null_face(3.5), &with_null_face(3.51), shortest);
}

#[test]
fn a_far_speck_does_not_make_two_parts_the_same() {
    let specked = after(SPECK, washer(3.5));
    for other in [after(SPECK, block([3.5; 3])), after(SPECK, washer(3.51)), washer(3.5)] {
        expect_same(false, &specked, &other, shortest);
    }
    expect_same(true, &specked, &[washer(3.5), vec![SPECK]].concat(), shortest);
}
