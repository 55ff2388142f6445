//! Files that are sloppy, damaged or only partly readable.

use akin3d_step::Error;

use crate::writer::{File, read};

fn box_text() -> String {
    let mut file = File::default();
    let block = file.block([1.25, 2.5, 3.75]);
    file.product(r"Gr\X2\00F600DF\X0\e", &[&block], 1.0);
    file.text()
}

#[test]
fn the_way_a_file_was_saved_does_not_change_its_scene() {
    let text = box_text();
    let clean = read(&text, &[]).unwrap();
    assert_eq!(clean.parts[0].name, "Größe");
    for variant in [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace("1.25", "1.2\n5"),
        text.replace("HEADER;", r"HEADER;FILE_NAME('C:\X\Bob's part');"),
        text.replace("DATA;", "ANCHOR;\n<top>=#1;\nENDSEC;\nDATA;"),
        text.replace("DATA;", "/* a comment */ DATA;"),
        text.replace("END-ISO-10303-21;", ""),
    ] {
        assert_eq!(read(&variant, &[]).unwrap(), clean, "{}", &variant[..80]);
    }
}

#[test]
fn a_file_that_is_cut_off_or_is_no_step_says_so() {
    let text = box_text();
    assert!(matches!(read(&text[..text.len() / 2], &[]), Err(Error::CutOff)));
    assert!(matches!(read("solid box", &[]), Err(Error::NotStep)));
    assert!(matches!(read(&text.replace("#3=", "#3"), &[]), Err(Error::Syntax { line: 7, .. })));
    assert!(matches!(File::default().read(), Err(Error::NoSurfaces)));
}

#[test]
fn a_lost_face_makes_a_model_partial_and_many_get_it_refused() {
    let with_discs = |discs: u8| {
        let mut file = File::default();
        let faces: Vec<_> = (0..=discs)
            .map(|at| {
                let kind = if at < discs { "PLANE" } else { "SURFACE_REPLICA" };
                let (surface, rim) = (file.upright(kind, at.into(), ""), file.ring(1.0, at.into()));
                file.face(&surface, true, &[&[(&rim, true)]])
            })
            .collect();
        let sheet = file.sheet(&faces);
        file.product("", &[&sheet], 1.0);
        file.read()
    };
    assert!(with_discs(20).unwrap().partial);
    let refusal = with_discs(3).unwrap_err().to_string();
    assert!(
        refusal.starts_with("1 of 4 faces") && refusal.contains("SURFACE_REPLICA"),
        "{refusal}"
    );
}

#[test]
fn a_face_whose_edges_are_elsewhere_is_not_guessed_at() {
    let mut file = File::default();
    let (sphere, rim) = (file.upright("SPHERICAL_SURFACE", 0.0, ",1."), file.ring(3.0, 0.0));
    let face = file.face(&sphere, true, &[&[(&rim, true)]]);
    file.sheet(&[face]);
    assert!(file.read().unwrap_err().to_string().contains("do not lie on its surface"));
}

#[test]
fn a_triangle_that_names_a_missing_point_is_refused() {
    let mut file = File::default();
    let list = file.add("COORDINATES_LIST('',3,((0.,0.,0.),(1.,0.,0.),(0.,1.,0.)))");
    let face = file.add(format!("TRIANGULATED_FACE('',{list},3,(),$,(),((1,2,4)))"));
    file.shape(&[&face], 1.0);
    assert!(matches!(file.read(), Err(Error::Invalid { id: 2, .. })));
}
