//! The joint that places a skinned mesh.

use glam::{DAffine3, DMat4};

use super::document::Element;
use crate::Error;
use crate::decimals::array;

/// The node of the first joint of an `<instance_controller>`, with its inverse bind matrix.
pub(super) fn first_joint<'a>(
    instance: Element<'a>,
    file: Element<'a>,
) -> Result<Option<(Element<'a>, DAffine3)>, Error> {
    let words = |semantic: &str| {
        let joints = instance.follow("url", "controller")?.find("skin/joints")?;
        let input = joints.all("input").find(|it| it.get("semantic") == Some(semantic))?;
        let source = input.follow("source", "source")?;
        Some(source.children().find(|it| it.name().ends_with("_array"))?.text().split_whitespace())
    };
    let joint = words("JOINT").and_then(|mut names| {
        let name = names.next()?;
        // Two skeletons may have the same scoped ids, so the search starts at this one's root.
        let roots = instance.all("skeleton").filter_map(|it| file.at_url(it.text(), "node"));
        let start = roots.min_by_key(|root| root.index).unwrap_or(file);
        start.scoped_node(name).or_else(|| file.at_url(name, "node"))
    });
    let (Some(joint), Some(numbers)) = (joint, words("INV_BIND_MATRIX")) else { return Ok(None) };
    let rows = array(&Vec::from_iter(numbers.take(16)).join(" "))?;
    Ok(Some((joint, DAffine3::from_mat4(DMat4::from_cols_array(&rows).transpose()))))
}
