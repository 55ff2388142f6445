//! STEP files written here, whose shapes are known from formulas.

mod assemblies;
mod damage;
mod faces;
mod solids;
mod writer;
