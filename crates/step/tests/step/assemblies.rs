//! Products, their placements and units, and the files that they lie in.

use akin3d_mesh::instancing::Fault;
use akin3d_step::Error;

use crate::writer::{File, ORIGIN, Product, X, Z, assert_within, corners, read, volume};

fn cube(file: &mut File, millimetres: f64) -> Product {
    let block = file.block([1.0; 3]);
    file.product("cube", &[&block], millimetres)
}

#[test]
fn a_reused_part_is_one_named_part_and_each_level_keeps_its_own_unit() {
    let mut file = File::default();
    let (inch_cube, pair, top) =
        (cube(&mut file, 25.4), file.product("", &[], 10.0), file.product("", &[], 1000.0));
    file.place(&pair, &inch_cube, ORIGIN);
    file.place(&pair, &inch_cube, [5.0, 0.0, 0.0]);
    file.place(&top, &pair, Z);
    let scene = file.read().unwrap();
    assert_eq!((scene.parts.len(), &*scene.parts[0].name, scene.placements.len()), (1, "cube", 2));
    assert_eq!(corners(&scene.to_mesh()), [[0.0, 0.0, 1000.0], [75.4, 25.4, 1025.4]]);
}

#[test]
fn a_placement_written_from_the_parent_to_the_child_is_turned_round() {
    let mut file = File::default();
    let (cube, top) = (cube(&mut file, 1.0), file.product("", &[], 1.0));
    let shift = file.shift([5.0, 0.0, 0.0], ORIGIN);
    file.usage([&top, &cube], [&top, &cube], &shift);
    assert_eq!(corners(&file.read().unwrap().to_mesh())[0], [5.0, 0.0, 0.0]);
}

#[test]
fn an_operator_mirrors_and_scales_and_the_outside_stays_outside() {
    let mut file = File::default();
    let (cube, top) = (cube(&mut file, 1.0), file.product("", &[], 1.0));
    let [x, y, z] = [X, [0.0, -1.0, 0.0], Z].map(|axis| file.direction(axis));
    let origin = file.point(Z);
    let mirror =
        file.add(format!("CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',{x},{y},{origin},2.,{z})"));
    file.usage([&top, &cube], [&cube, &top], &mirror);
    let mesh = file.read().unwrap().to_mesh();
    assert_eq!(corners(&mesh), [[0.0, -2.0, 1.0], [2.0, 0.0, 3.0]]);
    assert_within(volume(&mesh), 8.0, 1e-6);
}

#[test]
fn a_mapped_item_places_a_part_once_however_its_usage_is_stated() {
    for usage in ["none", "bare", "placed"] {
        let mut file = File::default();
        let cube = cube(&mut file, 1.0);
        let (origin, target) = (file.axes(X, Z, X), file.axes([4.0, 0.0, 0.0], Z, X));
        let map = file.add(format!("REPRESENTATION_MAP({origin},{})", cube.shape));
        let mapped = file.add(format!("MAPPED_ITEM('',{map},{target})"));
        let top = file.product("", &[&mapped], 1.0);
        let (parent, child) = (&top.definition, &cube.definition);
        match usage {
            "bare" => drop(
                file.add(format!("NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',{parent},{child},$)")),
            ),
            "placed" => file.place(&top, &cube, [3.0, 0.0, 0.0]),
            _ => {}
        }
        let scene = file.read().unwrap();
        assert_eq!((scene.placements.len(), corners(&scene.to_mesh())[0]), (1, [3.0, 0.0, 0.0]));
    }
}

#[test]
fn a_component_without_a_shape_is_passed_over() {
    let mut file = File::default();
    let (cube, glue, top) =
        (cube(&mut file, 1.0), file.product("glue", &[], 1.0), file.product("", &[], 1.0));
    file.place(&top, &cube, ORIGIN);
    file.place(&top, &glue, ORIGIN);
    let scene = file.read().unwrap();
    assert_eq!((scene.triangle_count(), scene.partial), (12, false));
}

/// An assembly that places the file called `name` twice.
fn referring_to(name: &str) -> String {
    let mut file = File::default();
    let (part, top) = (file.product("", &[], 1.0), file.product("", &[], 1.0));
    let document = file.add(format!("DOCUMENT_FILE('{name}','','',$,'',$)"));
    file.add(format!("APPLIED_DOCUMENT_REFERENCE({document},'',({}))", part.definition));
    file.place(&top, &part, ORIGIN);
    file.place(&top, &part, [0.0, 0.0, 5.0]);
    file.text()
}

#[test]
fn part_files_are_found_from_the_folder_of_the_file_that_names_them() {
    let mut part = File::default();
    cube(&mut part, 2.0);
    for name in ["cube.stp", "CUBE.STP", r"C:\\work\\cube.stp"] {
        let files = [("sub/pair.stp", &*referring_to(name)), ("sub/cube.stp", &part.text())];
        let scene = read(&referring_to("sub/pair.stp"), &files).unwrap();
        assert_eq!((scene.parts.len(), scene.placements.len()), (1, 4));
        assert_eq!(corners(&scene.to_mesh()), [ORIGIN, [2.0, 2.0, 12.0]]);
    }
}

#[test]
fn a_missing_or_damaged_part_file_is_named() {
    let assembly = referring_to("arm.stp");
    let missing = read(&assembly, &[]).unwrap_err();
    assert!(matches!(missing, Error::MissingPartFile { name, .. } if name == "arm.stp"));
    let damaged = read(&assembly, &[("arm.stp", "ISO-10303-21;\nDATA;\n#1=")]).unwrap_err();
    assert!(damaged.to_string().contains("\"arm.stp\", the STEP file is cut off"), "{damaged}");
}

#[test]
fn a_cycle_is_refused_within_a_file_and_across_files() {
    let mut file = File::default();
    let (a, b) = (cube(&mut file, 1.0), cube(&mut file, 1.0));
    file.place(&a, &b, X);
    file.place(&b, &a, X);
    assert!(matches!(file.read(), Err(Error::Graph(Fault::Cycle))));
    let own = referring_to("own.stp");
    assert!(matches!(read(&own, &[("own.stp", &own)]), Err(Error::Graph(Fault::Cycle))));
}

/// A cube under `levels` assemblies, each of which places the one below `copies` times.
fn tower(levels: usize, copies: usize) -> File {
    let mut file = File::default();
    let mut below = cube(&mut file, 1.0);
    for _ in 0..levels {
        let above = file.product("", &[], 1.0);
        (0..copies).for_each(|_| file.place(&above, &below, X));
        below = above;
    }
    file
}

#[test]
fn assemblies_nest_256_deep_and_no_deeper() {
    assert_eq!(corners(&tower(256, 1).read().unwrap().to_mesh())[0], [256.0, 0.0, 0.0]);
    for levels in [257, 5000] {
        assert!(matches!(tower(levels, 1).read(), Err(Error::Graph(Fault::TooDeep))));
    }
}

#[test]
fn instances_are_counted_before_they_are_made() {
    assert!(matches!(tower(200, 2).read(), Err(Error::Graph(Fault::TooManyTriangles(_)))));
}

#[test]
fn a_body_keeps_its_unit_when_no_product_or_no_shape_presents_it() {
    for presented in [true, false] {
        let mut file = File::default();
        let (block, axes) = (file.block([1.0; 3]), file.axes(ORIGIN, Z, X));
        file.product("", &[&axes], 25.4);
        if presented {
            file.shape(&[&block], 10.0);
        }
        assert_eq!(
            corners(&file.read().unwrap().to_mesh())[1],
            [if presented { 10.0 } else { 25.4 }; 3]
        );
    }
}

#[test]
fn an_aspect_adds_its_own_body_but_does_not_repeat_anothers() {
    let mut file = File::default();
    let (own, other) = (file.block([1.0; 3]), file.block([2.0; 3]));
    let (part, top) = (file.product("", &[&other], 1.0), file.product("", &[], 1.0));
    file.place(&top, &part, X);
    let whole = file.add(format!("PRODUCT_DEFINITION_SHAPE('','',{})", top.definition));
    let aspect = file.add(format!("SHAPE_ASPECT('','',{whole},.T.)"));
    let property = file.add(format!("PROPERTY_DEFINITION('','',{aspect})"));
    let shape = file.shape(&[&own, &other], 1.0);
    file.add(format!("SHAPE_DEFINITION_REPRESENTATION({property},{shape})"));
    assert_within(file.read().unwrap().to_mesh().area(), 6.0 + 24.0, 1e-9);
}

#[test]
fn components_whose_shapes_are_joined_to_their_assemblys_count_once() {
    let mut file = File::default();
    let top = file.product("", &[], 1.0);
    for cube in [cube(&mut file, 1.0), cube(&mut file, 2.0)] {
        let (parent, child) = (&top.definition, &cube.definition);
        file.add(format!("NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',{parent},{child},$)"));
        file.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',{},{})", cube.shape, top.shape));
    }
    assert_within(file.read().unwrap().to_mesh().area(), 6.0 + 24.0, 1e-9);
}
