//! Named kinds of things. Each is a function from seeded choices to a solid of any size.

mod buildings;
mod creatures;
mod engineering;
mod furniture;
mod household;
mod plants;
mod tools;
mod vehicles;

use akin3d_mesh::Mesh;
pub(crate) use engineering::bracket_and_ribs;

use crate::kit::Kit;
use crate::solid::Solid;

/// A kind of thing whose members differ in proportions, style, parts and posture.
pub struct Family {
    /// A lower-case noun that can name a folder.
    pub name: &'static str,
    /// The longest side of a typical member, in millimetres.
    size: f64,
    build: fn(&Kit) -> Solid,
}

impl Family {
    /// The family of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        FAMILIES.iter().find(|family| family.name == name)
    }

    /// The member that `seed` chooses, in millimetres, standing on z = 0.
    pub fn generate(&self, seed: u64) -> Mesh {
        let kit = Kit::new(self.name, [seed, 0]);
        (self.build)(&kit).into_mesh(kit.about(self.size))
    }
}

macro_rules! families {
    ($($group:ident: $($name:ident $size:literal),+;)+) => {
        &[$($(Family { name: stringify!($name), size: $size as f64, build: $group::$name }),+),+]
    };
}

/// Every family.
pub static FAMILIES: &[Family] = families! {
    engineering: gear 60, bracket 60, bolt 40, nut 16, spring 50, elbow 120, flange 140, pulley 70,
        enclosure 120, bearing 40, propeller 200, heatsink 60, shaft 150;
    furniture: chair 900, stool 600, table 1500, sofa 2000, bed 2100, bookcase 1800, cabinet 1100,
        lamp 500, ladder 2000;
    household: vase 250, bottle 280, mug 110, goblet 170, bowl 200, teapot 240, pan 400, spoon 180,
        umbrella 950, pawn 50, spectacles 150;
    tools: hammer 320, wrench 200, screwdriver 200, knife 280, pliers 190, key 60, drill 230,
        guitar 1000, horn 500;
    vehicles: car 4300, truck 8000, bicycle 1750, locomotive 11000, boat 15000, sailboat 11000,
        submarine 60000, airplane 25000, helicopter 13000, rocket 30000;
    buildings: house 12000, tower 30000, temple 25000, bridge 60000, stairs 4000;
    plants: tree 9000, conifer 12000, palm 8000, flower 400, mushroom 90, cactus 1500;
    creatures: person 1750, quadruped 1500, bird 500, fish 400, insect 30, lizard 400, hand 190,
        snake 700, bust 450, octopus 600;
};
