use std::io;
use std::path::PathBuf;

use akin3d_library::wording::{describe_change, short};
use akin3d_library::{
    CompareOptions, Comparison, Orientation, Verdict, compare, compare_and_draw, read_model,
    unobserved, write_picture,
};

use crate::context::{Context, Replacing};
use crate::failure::Outcome;
use crate::output::{Text, counted, significant};

/// The rest are left to JSON.
const MAX_SHOWN_CHANGES: usize = 12;

/// Say how two models are related and what changed; needs no library
#[derive(clap::Args)]
pub struct Arguments {
    /// The first model, such as the older version
    a: PathBuf,
    /// The second model, onto which the first is moved
    b: PathBuf,
    #[command(flatten)]
    leniency: Leniency,
    /// Draw the two models, with added material in blue and removed material in orange
    #[arg(long, value_name = "FILE.png", value_parser = png_path)]
    picture: Option<PathBuf>,
    #[command(flatten)]
    replacing: Replacing,
}

#[derive(clap::Args)]
pub struct Leniency {
    /// Overlook differences of up to this many millimetres
    #[arg(long, value_name = "MM", value_parser = tolerance, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Also recognise a remeshed or slightly edited copy at another size
    #[arg(long)]
    any_scale: bool,
}

impl From<Leniency> for CompareOptions {
    fn from(Leniency { tolerance, any_scale }: Leniency) -> Self {
        Self { tolerance, any_scale }
    }
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let length = text.parse().ok().filter(|length: &f64| length.is_finite() && *length >= 0.0);
    length.ok_or("give a number of millimetres that is 0 or more, such as 0.1")
}

fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_png = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
    Some(text.into())
        .filter(is_png)
        .ok_or("the picture is a PNG file, so its name must end in .png")
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let Arguments { a, b, leniency, picture, replacing } = arguments;
    let options = leniency.into();
    let Some(path) = picture else {
        return context.print(&compare(&a, &b, options)?, show);
    };
    let (a, b) = (read_model(&a)?, read_model(&b)?);
    let (found, png) = compare_and_draw(a, b, Orientation::default(), options, &mut unobserved)?;
    write_picture(&path, &png, replacing.force)?;
    context.print(&found, show)
}

fn show(out: &mut Text, found: &Comparison) -> io::Result<()> {
    out.line(format_args!("{}: {}", found.verdict, sentence(found)))?;
    if found.verdict >= Verdict::Near {
        // Rounding down keeps 100% for a surface that is all shared.
        let [a, b] = found.shared.map(|share| (100.0 * share).floor());
        out.line(format_args!(
            "{a}% of A's surface lies on B, and {b}% of B's on A. They are up to {} mm apart.",
            short(found.deviation_mm)
        ))?;
    }
    if found.changes.is_empty() {
        return Ok(());
    }
    out.line("")?;
    out.line(format_args!("{} from A to B:", counted(found.changes.len() as u64, "change")))?;
    let (shown, rest) = found.changes.split_at(found.changes.len().min(MAX_SHOWN_CHANGES));
    shown.iter().try_for_each(|change| out.line(format_args!("  {}", describe_change(change))))?;
    if !rest.is_empty() {
        out.line(format_args!("  and {} smaller, which --json lists", rest.len()))?;
    }
    Ok(())
}

fn sentence(found: &Comparison) -> String {
    let a = if found.mirrored { "the mirror image of A" } else { "A" };
    let size = match found.scale {
        1.0 => String::new(),
        scale => format!(", at {} times the size", significant(scale, 4)),
    };
    match found.verdict {
        Verdict::Identical => "A and B have the same bytes.".into(),
        Verdict::Same => "B has exactly the shape and size of A.".into(),
        Verdict::Scaled => format!("B has exactly the shape of A{size}."),
        Verdict::Remeshed => format!(
            "B is the same design as A in other triangles{size}. They are up to {} mm apart.",
            short(found.deviation_mm)
        ),
        Verdict::Mirrored => format!("B is {a}{size}. No turn makes one fit the other."),
        Verdict::Near => format!("B is nearly the same as {a}{size}."),
        Verdict::Within => format!("most of {a} is a part of B."),
        Verdict::Contains => format!("most of B is a part of {a}."),
        Verdict::Revised => format!("B is a changed version of {a}."),
        Verdict::Different if found.shared.iter().all(|&share| share >= 0.5) => {
            "what A and B share, such as a plane or a cylinder, could be chance.".into()
        }
        Verdict::Different => "B is neither a copy nor a version of A.".into(),
    }
}
