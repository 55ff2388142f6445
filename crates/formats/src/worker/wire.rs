//! The protocol on a worker's pipes. Both ends are the same build on the same machine.

use std::io::{self, Read, Write};

use akin3d_mesh::{Mesh, Part, Placement, Scene, Unit, Up};
use bytemuck::Pod;
use glam::DAffine3;

use crate::Format;

/// The formats that a worker reads; a request gives the position in this list.
pub const FORMATS: [Format; 3] = [Format::Step, Format::Fbx, Format::Gltf];

/// A worker's handshake. It has the version, since an upgrade may replace a running program.
pub const HANDSHAKE: &[u8] = concat!("akin3d reader ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();
/// The exit status of a worker that ended itself at a limit, with the reason on standard error.
pub const OVER_LIMIT: i32 = 75;

/// From the parent, a request starts with the number of a format or with one of these.
pub const SIDE_FILE: u8 = 254;
pub const NO_SIDE_FILE: u8 = 255;

/// From the worker, a reply starts with one of these.
pub const WANTED: u8 = 0;
pub const REFUSED: u8 = 1;
pub const REFUSED_TRANSIENT: u8 = 2;
pub const SCENE: u8 = 3;

pub fn put<T: Pod>(pipe: &mut impl Write, value: T) -> io::Result<()> {
    pipe.write_all(bytemuck::bytes_of(&value))
}

pub fn get<T: Pod>(pipe: &mut impl Read) -> io::Result<T> {
    let mut value = T::zeroed();
    pipe.read_exact(bytemuck::bytes_of_mut(&mut value))?;
    Ok(value)
}

fn put_all<T: Pod>(pipe: &mut impl Write, values: &[T]) -> io::Result<()> {
    put(pipe, values.len())?;
    pipe.write_all(bytemuck::cast_slice(values))
}

pub fn get_all<T: Pod>(pipe: &mut impl Read) -> io::Result<Vec<T>> {
    let mut values =
        bytemuck::try_zeroed_vec(get(pipe)?).map_err(|()| io::ErrorKind::OutOfMemory)?;
    pipe.read_exact(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}

pub fn get_text(pipe: &mut impl Read) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&get_all(pipe)?).into_owned())
}

/// Sends a whole message: its kind and its bytes.
pub fn send(pipe: &mut impl Write, kind: u8, bytes: &[u8]) -> io::Result<()> {
    put(pipe, kind)?;
    put_all(pipe, bytes)?;
    pipe.flush()
}

pub fn send_scene(pipe: &mut impl Write, scene: &Scene) -> io::Result<()> {
    let Scene { parts, placements, unit, up, rounding, meshing_tolerance, partial, textures } =
        scene;
    put(pipe, SCENE)?;
    put(pipe, parts.len())?;
    for Part { name, mesh: Mesh { origin, vertices, triangles } } in parts {
        put_all(pipe, name.as_bytes())?;
        put(pipe, *origin)?;
        put_all(pipe, vertices)?;
        put_all(pipe, triangles)?;
    }
    put(pipe, placements.len())?;
    for &Placement { part, transform } in placements {
        put(pipe, part)?;
        put(pipe, transform.to_cols_array())?;
    }
    put(pipe, [u8::from(*unit != Unit::Undeclared), u8::from(*partial)])?;
    put(pipe, up.map_or(u8::MAX, |up| up as u8))?;
    put(pipe, [unit.in_millimetres(), *rounding, *meshing_tolerance])?;
    put(pipe, textures.len())?;
    textures.iter().try_for_each(|name| put_all(pipe, name.as_bytes()))?;
    pipe.flush()
}

/// The scene that follows [`SCENE`]. It is validated, since a reader may have corrupted its memory.
pub fn get_scene(pipe: &mut impl Read) -> io::Result<Scene> {
    let require = |sound: bool| sound.then_some(()).ok_or(io::ErrorKind::InvalidData);
    let mut scene = Scene::default();
    for _ in 0..get::<usize>(pipe)? {
        let name = get_text(pipe)?;
        let mesh = Mesh { origin: get(pipe)?, vertices: get_all(pipe)?, triangles: get_all(pipe)? };
        require(
            mesh.triangles.as_flattened().iter().all(|&at| (at as usize) < mesh.vertices.len()),
        )?;
        scene.parts.push(Part { name, mesh });
    }
    for _ in 0..get::<usize>(pipe)? {
        let (part, transform) = (get(pipe)?, DAffine3::from_cols_array(&get(pipe)?));
        require(part < scene.parts.len())?;
        scene.placements.push(Placement { part, transform });
    }
    let [declared, partial] = get::<[u8; 2]>(pipe)?.map(|flag| flag != 0);
    let up = Up::ALL.get(usize::from(get::<u8>(pipe)?)).copied();
    let [length, rounding, meshing_tolerance] = get::<[f64; 3]>(pipe)?;
    let unit = if declared { Unit::Millimetres(length) } else { Unit::Undeclared };
    let textures = (0..get::<usize>(pipe)?).map(|_| get_text(pipe)).collect::<Result<_, _>>()?;
    Ok(Scene { unit, up, rounding, meshing_tolerance, partial, textures, ..scene })
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    fn scene() -> Scene {
        let mesh = Mesh::from_points(&[DVec3::X, DVec3::Y, DVec3::Z], vec![[0, 1, 2]]);
        let transform = DAffine3::from_scale(DVec3::new(-1.0, 2.0, 3.0));
        Scene {
            parts: vec![Part::default(), Part { name: "Größe".into(), mesh }],
            placements: vec![Placement { part: 1, transform }],
            unit: Unit::Millimetres(25.4),
            up: Some(Up::MinusY),
            rounding: 0.5,
            meshing_tolerance: 0.25,
            partial: true,
            textures: vec!["skin.png".into()],
        }
    }

    fn passed_on(scene: &Scene) -> io::Result<Scene> {
        let mut pipe = Vec::new();
        send_scene(&mut pipe, scene)?;
        get_scene(&mut &pipe[1..])
    }

    #[test]
    fn a_scene_arrives_as_it_was_sent() {
        assert_eq!(passed_on(&scene()).unwrap(), scene());
        assert_eq!(passed_on(&Scene::default()).unwrap(), Scene::default());
    }

    #[test]
    fn a_scene_with_an_index_out_of_range_is_refused() {
        let mut spoilt = scene();
        spoilt.parts[1].mesh.triangles[0][2] = 3;
        assert!(passed_on(&spoilt).is_err());
    }
}
