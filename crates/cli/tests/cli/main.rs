//! Tests of the real binary, one module for each topic.

mod addresses;
mod archives;
mod check;
mod cleanup;
mod clutter;
mod compare;
mod compatibility;
mod copy;
mod decisions;
mod default_ranking;
mod demo;
mod diff;
mod duplicates;
mod exact;
#[cfg(unix)]
mod hardship;
mod index;
mod info;
#[cfg(unix)]
mod limits;
#[cfg(unix)]
mod links;
mod manuals;
mod outputs;
mod pieces;
mod ranking;
#[cfg(unix)]
mod read_only;
mod records;
mod relocate;
mod reports;
mod revisions;
mod sandbox;
mod serve;
mod shown;
mod skips;
mod textures;
mod vision;
mod watch;
mod where_used;
mod worker;
