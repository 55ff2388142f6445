//! The material files of an OBJ model. They are part of its identity but not of its shape, so they
//! may be missing.

use crate::{SideFiles, text};

/// Statements that name a texture, besides those that start with `map_`.
const MAPS: [&str; 5] = ["bump", "disp", "decal", "refl", "norm"];

/// The textures of the material files that one `mtllib` statement names.
pub(crate) fn textures(names: &str, side_files: &mut dyn SideFiles) -> Vec<String> {
    let mut read = |name: &str| {
        let folder = name.trim_end_matches(|letter| !matches!(letter, '/' | '\\'));
        let bytes = side_files.read(name).ok()?;
        let text = text::decode(&bytes);
        let found = text.split(['\n', '\r']).filter_map(texture);
        Some(Vec::from_iter(found.map(|texture| format!("{folder}{texture}"))))
    };
    // A blank may be part of one name or stand between several.
    match read(names.trim_matches('"')) {
        None if names.contains(' ') => {
            names.split_whitespace().filter_map(read).flatten().collect()
        }
        found => found.unwrap_or_default(),
    }
}

/// The file in a line such as `map_Kd -s 2 2 1 -clamp on red skin.png`.
fn texture(line: &str) -> Option<&str> {
    let (keyword, mut rest) = line.trim().split_once(char::is_whitespace)?;
    let keyword = keyword.to_ascii_lowercase();
    if !keyword.starts_with("map_") && !MAPS.contains(&keyword.as_str()) {
        return None;
    }
    // An option takes one value of any kind, and then only numbers.
    let (mut in_option, mut takes_value) = (false, false);
    while let Some((word, after)) = rest.trim_start().split_once(char::is_whitespace) {
        let is_value = takes_value || in_option && word.parse::<f64>().is_ok();
        if !is_value && !word.starts_with('-') {
            break;
        }
        (in_option, takes_value, rest) = (true, !is_value, after);
    }
    Some(rest.trim().trim_matches('"'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_texture_is_named_after_its_options() {
        let line = "\tmap_Kd -s 2 -2 1 -clamp on -imfchan r red skin.png ";
        assert_eq!(super::texture(line), Some("red skin.png"));
        assert_eq!(super::texture("bump 2 stones.png"), Some("2 stones.png"));
        assert_eq!(super::texture("Kd 1 0 0"), None);
    }
}
