//! Turns a graph of nodes, each of which may be used many times, into a list of instances.

use glam::DAffine3;

/// The most triangles in a model, every instance counted.
pub const MAX_TRIANGLES: u64 = 100_000_000;
/// The most instances of parts in a model. Each takes as much memory as several triangles.
pub const MAX_PLACEMENTS: u64 = 4_000_000;
/// The most levels in a scene's tree.
pub const MAX_DEPTH: usize = 256;

/// A node, and the transform from its coordinates to its parent's.
pub type Child = (usize, DAffine3);

/// A node, which may have any number of parents.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// How many triangles it shows itself.
    pub triangles: u64,
    /// The nodes that it places.
    pub children: Vec<Child>,
}

/// Why a graph has no list of instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A node is its own ancestor.
    Cycle,
    /// Past [`MAX_DEPTH`].
    TooDeep,
    /// Past [`MAX_TRIANGLES`], with the count.
    TooManyTriangles(u64),
    /// Past [`MAX_PLACEMENTS`].
    TooManyPlacements,
}

/// The totals for a node's subtree, with every instance counted.
#[derive(Clone, Copy)]
struct Size {
    triangles: u64,
    placements: u64,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    InProgress,
    Done(Size),
}

/// Each instance of a node with triangles under `root`, depth first, with its whole transform.
/// The limits are checked before any is made.
pub fn instances(mut nodes: Vec<Node>, root: Child) -> Result<impl Iterator<Item = Child>, Fault> {
    let mut visits = vec![Visit::NotYet; nodes.len()];
    let size = measure(&nodes, root.0, 0, &mut visits)?;
    // A cycle may be unreachable from the root, so every node is checked.
    for node in 0..nodes.len() {
        measure(&nodes, node, 0, &mut visits)?;
    }
    if size.triangles > MAX_TRIANGLES {
        return Err(Fault::TooManyTriangles(size.triangles));
    }
    if size.placements > MAX_PLACEMENTS {
        return Err(Fault::TooManyPlacements);
    }
    // Empty subtrees are pruned, since their instances could multiply without meeting any limit.
    let shows = |node: usize| matches!(visits[node], Visit::Done(size) if size.triangles > 0);
    nodes.iter_mut().for_each(|node| node.children.retain(|&(child, _)| shows(child)));

    let mut pending = vec![root];
    Ok(std::iter::from_fn(move || {
        loop {
            let (index, transform) = pending.pop()?;
            let Node { triangles, children } = &nodes[index];
            pending.extend(children.iter().rev().map(|&(child, own)| (child, transform * own)));
            if *triangles > 0 {
                return Some((index, transform));
            }
        }
    }))
}

fn measure(nodes: &[Node], node: usize, level: usize, visits: &mut [Visit]) -> Result<Size, Fault> {
    // Readers put a mesh one level below the file's deepest node.
    let too_deep = |depth| level + depth > MAX_DEPTH + 1;
    match visits[node] {
        Visit::InProgress => return Err(Fault::Cycle),
        Visit::Done(size) if !too_deep(size.depth) => return Ok(size),
        Visit::NotYet if !too_deep(0) => visits[node] = Visit::InProgress,
        _ => return Err(Fault::TooDeep),
    }
    let triangles = nodes[node].triangles;
    let mut size = Size { triangles, placements: triangles.min(1), depth: 0 };
    for &(child, _) in &nodes[node].children {
        let below = measure(nodes, child, level + 1, visits)?;
        size.triangles = size.triangles.saturating_add(below.triangles);
        size.placements = size.placements.saturating_add(below.placements);
        size.depth = size.depth.max(below.depth + 1);
    }
    visits[node] = Visit::Done(size);
    Ok(size)
}
