//! A report's page: one file, with no script and nothing to fetch.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use akin3d_eval::escaped;
use akin3d_mesh::Mesh;
use akin3d_store::ModelPath;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rayon::prelude::*;

use crate::report::{Card, Picture, Report};

pub(crate) const START: &str = "<!doctype html>\n<!-- A report by akin3d -->\n";
const HEAD: &str = r#"<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 1000px; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.15rem; margin: 2rem 0 .75rem; overflow-wrap: anywhere }
ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr)); gap: .75rem;
     list-style: none; padding: 0; margin: 0 }
li { border: 1px solid #e3e7ec; border-radius: 8px; padding: .6rem .75rem; break-inside: avoid }
li:has(.wide) { grid-column: 1 / -1 }
img { width: 130px; max-width: 48% }
img.wide { width: auto; max-width: 100% }
p { margin: .15rem 0; color: #4a5565; overflow-wrap: anywhere }
li p:first-of-type { color: inherit; font-weight: 600 }
</style>
"#;
const THUMBNAIL_SIDE: usize = 200;
/// Each takes a file's reading and about 15 kB. Cards after these have only their text.
const MAX_THUMBNAILS: usize = 500;

/// Gives the model at a path, turned so that z is up, if it can be read.
pub type Meshes<'a> = &'a (dyn Fn(&ModelPath) -> Option<Mesh> + Sync);

impl Report {
    /// Writes the page.
    pub fn write_html(&self, out: &mut dyn Write, meshes: Meshes) -> io::Result<()> {
        let (title, summary, thumbnails) =
            (escaped(&self.title), escaped(&self.summary), self.thumbnails(meshes));
        writeln!(out, "{START}{HEAD}<title>{title}</title>\n<h1>{title}</h1>\n<p>{summary}</p>")?;
        for section in self.sections.iter().filter(|section| !section.cards.is_empty()) {
            writeln!(out, "<h2>{}</h2>\n<ul>", escaped(&section.title))?;
            for Card { pictures, lines } in &section.cards {
                write!(out, "<li>")?;
                for picture in pictures {
                    let (class, png) = match picture {
                        Picture::Model(path) => ("model", thumbnails.get(path)),
                        Picture::Wide(png) => ("wide", Some(png)),
                    };
                    if let Some(png) = png.map(|png| STANDARD.encode(png)) {
                        write!(
                            out,
                            r#"<img class="{class}" alt="" src="data:image/png;base64,{png}">"#
                        )?;
                    }
                }
                lines.iter().try_for_each(|line| write!(out, "<p>{}</p>", escaped(line)))?;
                writeln!(out, "</li>")?;
            }
            writeln!(out, "</ul>")?;
        }
        writeln!(out, "</html>")
    }

    /// A model that cannot be read now is shown by its name alone.
    fn thumbnails(&self, meshes: Meshes) -> HashMap<&ModelPath, Vec<u8>> {
        let pictures =
            self.sections.iter().flat_map(|it| &it.cards).flat_map(|card| &card.pictures);
        let paths =
            pictures.filter_map(|it| if let Picture::Model(path) = it { Some(path) } else { None });
        let mut seen = HashSet::new();
        let paths = Vec::from_iter(paths.filter(|&path| seen.insert(path)).take(MAX_THUMBNAILS));
        let draw =
            |path| Some((path, akin3d_describe::picture(&meshes(path)?, THUMBNAIL_SIDE).to_png()));
        paths.into_par_iter().filter_map(draw).collect()
    }
}
