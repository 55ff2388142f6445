//! Single faces with awkward surfaces, edges or loops.

use std::f64::consts::{PI, TAU};

use crate::writer::{File, ORIGIN, X, Z, assert_within, corners};

const DOWN_Y: [f64; 3] = [0.0, -1.0, 0.0];

#[test]
fn the_direction_of_a_loop_picks_the_cap_of_a_sphere_whatever_its_axis() {
    // Archimedes: a cap's area is 2 pi r h. At height 0 the tilted sphere's poles are on the rim.
    for (axis, height, radius) in
        [(Z, 3.0, 4.0), (X, 3.0, 4.0), (X, 0.0, 5.0), ([1.0; 3], 4.0, 3.0)]
    {
        for (forward, depth) in [(true, 5.0 - height), (false, 5.0 + height)] {
            let mut file = File::default();
            let axes = file.axes(ORIGIN, axis, DOWN_Y);
            let sphere = file.add(format!("SPHERICAL_SURFACE('',{axes},5.)"));
            let rim = file.ring(radius, height);
            let face = file.face(&sphere, true, &[&[(&rim, forward)]]);
            assert_within(file.mesh_of_faces(&[face]).area(), TAU * 5.0 * depth, 0.003);
        }
    }
}

/// The outer, upper quarter of a torus with radii 4 and 1.
const FILLET_AREA: f64 = TAU * (4.0 * PI / 2.0 + 1.0);

#[test]
fn a_fillet_whose_loop_runs_backwards_is_told_by_its_seam() {
    for forward in [true, false] {
        let mut file = File::default();
        let torus = file.upright("TOROIDAL_SURFACE", 0.0, ",4.,1.");
        let (outer, top) = (file.ring(5.0, 0.0), file.ring(4.0, 1.0));
        let axes = file.axes([4.0, 0.0, 0.0], DOWN_Y, X);
        let meridian = file.add(format!("CIRCLE('',{axes},1.)"));
        let seam = file.arc([5.0, 0.0, 0.0], [4.0, 0.0, 1.0], &meridian);
        let edges = [(&*outer, forward), (&seam, true), (&top, !forward), (&seam, false)];
        let face = file.face(&torus, true, &[&edges]);
        assert_within(file.mesh_of_faces(&[face]).area(), FILLET_AREA, 0.003);
    }
}

#[test]
fn a_fillet_whose_loop_runs_backwards_is_told_by_its_neighbours() {
    for forward in [true, false] {
        let mut file = File::default();
        let torus = file.upright("TOROIDAL_SURFACE", 0.0, ",4.,1.");
        let (wall, roof) =
            (file.upright("CYLINDRICAL_SURFACE", 0.0, ",5."), file.upright("PLANE", 1.0, ""));
        let (foot, outer, top) = (file.ring(5.0, -1.0), file.ring(5.0, 0.0), file.ring(4.0, 1.0));
        let faces = [
            file.face(&wall, true, &[&[(&foot, true)], &[(&outer, false)]]),
            file.face(&torus, true, &[&[(&outer, forward)], &[(&top, !forward)]]),
            file.face(&roof, true, &[&[(&top, true)]]),
        ];
        assert_within(
            file.mesh_of_faces(&faces).area(),
            FILLET_AREA + TAU * 5.0 + PI * 16.0,
            0.003,
        );
    }
}

#[test]
fn edges_may_be_hyperbolas_and_parabolas() {
    // Cut off by a straight edge: x = cosh t up to t = 1, and y^2 = 4x up to x = 1.
    let (cosh, sinh) = (1f64.cosh(), 1f64.sinh());
    for (kind, sizes, x, y, area) in [
        ("HYPERBOLA", ",1.,1.", cosh, sinh, cosh * sinh - 1.0),
        ("PARABOLA", ",1.", 1.0, 2.0, 8.0 / 3.0),
    ] {
        let mut file = File::default();
        let (conic, plane) = (file.upright(kind, 0.0, sizes), file.upright("PLANE", 0.0, ""));
        let ends = [[x, -y, 0.0], [x, y, 0.0]];
        let (arc, chord) = (file.arc(ends[0], ends[1], &conic), file.straight(ends[0], ends[1]));
        let face = file.face(&plane, true, &[&[(&chord, true), (&arc, false)]]);
        assert_within(file.mesh_of_faces(&[face]).area(), area, 0.003);
    }
}

#[test]
fn a_curve_trimmed_against_its_sense_gives_the_other_arc() {
    let mut file = File::default();
    let circle = file.upright("CIRCLE", 0.0, ",1.");
    let trims = "(PARAMETER_VALUE(0.)),(PARAMETER_VALUE(3.14159265359))";
    let reversed = file.add(format!("TRIMMED_CURVE('',{circle},{trims},.F.,.PARAMETER.)"));
    let (arc, chord) =
        (file.arc(X, [-1.0, 0.0, 0.0], &reversed), file.straight([-1.0, 0.0, 0.0], X));
    let plane = file.upright("PLANE", 0.0, "");
    let face = file.face(&plane, false, &[&[(&arc, true), (&chord, true)]]);
    let [low, high] = corners(&file.mesh_of_faces(&[face]));
    assert!(low[1] < -0.99 && high[1] == 0.0);
}

#[test]
fn a_boundary_that_crosses_itself_keeps_both_lobes() {
    let mut file = File::default();
    let points = [ORIGIN, [2.0, 2.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0], ORIGIN];
    let sides = [0, 1, 2, 3].map(|at| file.straight(points[at], points[at + 1]));
    let plane = file.upright("PLANE", 0.0, "");
    let face = file.face(&plane, true, &[&sides.each_ref().map(|side| (side.as_str(), true))]);
    assert_within(file.mesh_of_faces(&[face]).area(), 2.0, 1e-9);
}

#[test]
fn a_strip_may_wind_round_a_cylinder_many_times() {
    let mut file = File::default();
    let helix = |turns: f64, lift: f64| [(TAU * turns).cos(), (TAU * turns).sin(), turns + lift];
    let [lower, upper] = [0.0, 0.5].map(|lift| {
        let points: Vec<_> =
            (0..=300).map(|at| file.point(helix(f64::from(at) / 100.0, lift))).collect();
        let polyline = file.add(format!("POLYLINE('',({}))", points.join(",")));
        file.arc(helix(0.0, lift), helix(3.0, lift), &polyline)
    });
    let [start, end] = [0.0, 3.0].map(|turns| file.straight(helix(turns, 0.0), helix(turns, 0.5)));
    let cylinder = file.upright("CYLINDRICAL_SURFACE", 0.0, ",1.");
    let edges = [(&*lower, true), (&end, true), (&upper, false), (&start, false)];
    let face = file.face(&cylinder, true, &[&edges]);
    assert_within(file.mesh_of_faces(&[face]).area(), 3.0 * TAU * 0.5, 0.003);
}

#[test]
fn a_line_turned_about_an_axis_that_it_crosses_is_a_cone() {
    for height in [3.0, -3.0] {
        let mut file = File::default();
        let (origin, up, slant) =
            (file.point(ORIGIN), file.direction(Z), file.direction([4.0, 0.0, 3.0]));
        let vector = file.add(format!("VECTOR('',{slant},1.)"));
        let line = file.add(format!("LINE('',{origin},{vector})"));
        let axis = file.add(format!("AXIS1_PLACEMENT('',{origin},{up})"));
        let surface = file.add(format!("SURFACE_OF_REVOLUTION('',{line},{axis})"));
        let rim = file.ring(4.0, height);
        let face = file.face(&surface, true, &[&[(&rim, true)]]);
        assert_within(file.mesh_of_faces(&[face]).area(), PI * 4.0 * 5.0, 0.003);
    }
}

#[test]
fn a_face_on_an_offset_of_a_trimmed_surface_is_meshed() {
    let mut file = File::default();
    let cylinder = file.upright("CYLINDRICAL_SURFACE", 0.0, ",2.");
    let trimmed =
        file.add(format!("RECTANGULAR_TRIMMED_SURFACE('',{cylinder},0.,6.3,9.,-9.,.T.,.F.)"));
    let offset = file.add(format!("OFFSET_SURFACE('',{trimmed},-1.,.F.)"));
    let (bottom, top) = (file.ring(3.0, 0.0), file.ring(3.0, 4.0));
    let face = file.face(&offset, false, &[&[(&bottom, true)], &[(&top, false)]]);
    assert_within(file.mesh_of_faces(&[face]).area(), TAU * 3.0 * 4.0, 0.003);
}

#[test]
fn a_twisted_spline_needs_no_boundary() {
    let mut file = File::default();
    let [a, b, c, d] = [ORIGIN, [0.0, 1.0, 0.0], X, [1.0; 3]].map(|corner| file.point(corner));
    let saddle = file.add(format!(
        "B_SPLINE_SURFACE_WITH_KNOTS('',1,1,(({a},{b}),({c},{d})),.UNSPECIFIED.,.F.,.F.,.F.,\
         (2,2),(2,2),(0.,1.),(0.,1.),.UNSPECIFIED.)"
    ));
    let set = file.add(format!("GEOMETRIC_SET('',({saddle}))"));
    // The integral of sqrt(1 + x^2 + y^2) over the unit square.
    assert_within(file.mesh_of(&set).area(), 1.280789, 0.003);
}

#[test]
fn surfaces_without_topology_are_bounded_by_parameters_or_curves() {
    let mut file = File::default();
    let sphere = file.upright("SPHERICAL_SURFACE", 0.0, ",2.");
    let quarter =
        format!("RECTANGULAR_TRIMMED_SURFACE('',{sphere},0.,{PI},0.,{},.T.,.T.)", PI / 2.0);
    let quarter = file.add(quarter);

    let (circle, plane) = (file.upright("CIRCLE", 9.0, ",1."), file.upright("PLANE", 9.0, ""));
    let trims = format!("(PARAMETER_VALUE(0.)),(PARAMETER_VALUE({PI}))");
    let arc = file.add(format!("TRIMMED_CURVE('',{circle},{trims},.T.,.PARAMETER.)"));
    let [left, right] = [-1.0, 1.0].map(|x| file.point([x, 0.0, 9.0]));
    let chord = file.add(format!("POLYLINE('',({left},{right}))"));
    let [arc, chord] =
        [arc, chord].map(|it| file.add(format!("COMPOSITE_CURVE_SEGMENT(.CONTINUOUS.,.T.,{it})")));
    let boundary = file.add(format!("OUTER_BOUNDARY_CURVE('',({arc},{chord}),.F.)"));
    let half_disc = file.add(format!("CURVE_BOUNDED_SURFACE('',{plane},({boundary}),.F.)"));

    let set = file.add(format!("GEOMETRIC_SET('',({quarter},{half_disc}))"));
    assert_within(file.mesh_of(&set).area(), 4.0 * PI + PI / 2.0, 0.005);
}

#[test]
fn a_sphere_is_not_blamed_for_the_backward_fillet_beside_it() {
    let mut file = File::default();
    let torus = file.upright("TOROIDAL_SURFACE", 0.0, ",4.,1.");
    let (ball, roof) =
        (file.upright("SPHERICAL_SURFACE", -12.0, ",13."), file.upright("PLANE", 1.0, ""));
    let (outer, top) = (file.ring(5.0, 0.0), file.ring(4.0, 1.0));
    let faces = [
        file.face(&ball, true, &[&[(&outer, false)]]),
        file.face(&torus, true, &[&[(&outer, false)], &[(&top, true)]]),
        file.face(&roof, true, &[&[(&top, true)]]),
    ];
    assert_within(
        file.mesh_of_faces(&faces).area(),
        TAU * 13.0 * 25.0 + FILLET_AREA + PI * 16.0,
        0.003,
    );
}

#[test]
fn a_surface_with_skewed_parameters_gains_no_area_from_zigzags() {
    let mut file = File::default();
    let (origin, up) = (file.point(ORIGIN), file.direction(Z));
    let (start, slant) = (file.point(X), file.direction([0.0, 1.0, 1.0]));
    let vector = file.add(format!("VECTOR('',{slant},1.)"));
    let line = file.add(format!("LINE('',{start},{vector})"));
    let axis = file.add(format!("AXIS1_PLACEMENT('',{origin},{up})"));
    let hyperboloid = file.add(format!("SURFACE_OF_REVOLUTION('',{line},{axis})"));
    let (bottom, top) = (file.ring(5f64.sqrt(), -2.0), file.ring(5f64.sqrt(), 2.0));
    let face = file.face(&hyperboloid, true, &[&[(&bottom, true)], &[(&top, false)]]);
    // The integral of 2 pi sqrt(1 + 2 z^2) from -2 to 2.
    let area = TAU * (6.0 + 8f64.sqrt().asinh() / 2f64.sqrt());
    assert_within(file.mesh_of_faces(&[face]).area(), area, 0.005);
}

#[test]
fn a_lone_vertex_picks_the_side_of_a_hole_in_a_sphere_that_is_a_whole_circle_revolved() {
    let mut file = File::default();
    let (axes, origin, up) = (file.axes(ORIGIN, DOWN_Y, X), file.point(ORIGIN), file.direction(Z));
    let meridian = file.add(format!("CIRCLE('',{axes},5.)"));
    let axis = file.add(format!("AXIS1_PLACEMENT('',{origin},{up})"));
    let ball = file.add(format!("SURFACE_OF_REVOLUTION('',{meridian},{axis})"));
    let axes = file.axes([0.0, -3.0, 0.0], DOWN_Y, X);
    let circle = file.add(format!("CIRCLE('',{axes},4.)"));
    let (start, pole) = (file.vertex([4.0, -3.0, 0.0]), file.vertex([0.0, 0.0, -5.0]));
    let rim = file.edge(&start, &start, &circle);
    let used = file.add(format!("ORIENTED_EDGE('',*,*,{rim},.F.)"));
    let [hole, lone] =
        [format!("EDGE_LOOP('',({used}))"), format!("VERTEX_LOOP('',{pole})")].map(|ring| {
            let ring = file.add(ring);
            file.add(format!("FACE_BOUND('',{ring},.T.)"))
        });
    let face = file.add(format!("ADVANCED_FACE('',({lone},{hole}),{ball},.T.)"));
    assert_within(file.mesh_of_faces(&[face]).area(), TAU * 5.0 * 8.0, 0.005);
}
