//! Line and bar charts of scores, as SVG.

use super::exhibit::escaped;

pub const WIDTH: f64 = 880.0;
/// The Okabe-Ito palette without its yellow, which colour-blind readers can tell apart, and five more.
const COLOURS: [&str; 12] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#882255",
    "#999933", "#7f3fbf", "#8c564b", "#999999",
];
const DASHES: [&str; 3] = ["none", "7 3", "2 3"];
/// Outlines about the origin: a circle, a square, two triangles and a diamond. Their number shares no
/// factor with that of the colours, so a pair repeats only after 60 methods.
const MARKERS: [&str; 5] = [
    "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "M-3-3h6v6h-6z",
    "M0-4.5l4 7.5h-8z",
    "M0 4.5l4-7.5h-8z",
    "M0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
];
const LINE_HEIGHT: f64 = 20.0;

/// A mean with half the width of its confidence interval.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub mean: f64,
    pub margin: f64,
}

pub struct Series {
    pub name: String,
    /// Chooses its colour, dashes and marker.
    pub look: usize,
    pub points: Vec<(f64, Estimate)>,
}

pub struct Bar {
    pub name: String,
    /// As a [`Series`] has it.
    pub look: usize,
    pub estimate: Estimate,
    pub is_faint: bool,
}

pub struct Axis {
    pub title: &'static str,
    /// Ascending, from one end of the axis to the other.
    pub ticks: Vec<f64>,
    pub logarithmic: bool,
}

impl Axis {
    /// Round ticks that span `low` to `high`.
    fn spanning(title: &'static str, low: f64, high: f64) -> Self {
        let steps = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1];
        let step = steps.into_iter().find(|step| (high - low) / step <= 8.0).unwrap_or(0.2);
        let first = (low.max(0.0) / step).floor() as i32;
        let last = ((high.min(1.0) / step).ceil() as i32).max(first + 1);
        let ticks = (first..=last).map(|tick| (f64::from(tick) * step * 1000.0).round() / 1000.0);
        Self { title, ticks: ticks.collect(), logarithmic: false }
    }

    /// From 0 at the first tick to 1 at the last.
    fn share(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.logarithmic { value.ln() } else { value };
        let (low, high) = (scaled(self.ticks[0]), scaled(self.ticks[self.ticks.len() - 1]));
        ((scaled(value) - low) / (high - low)).clamp(0.0, 1.0)
    }
}

pub fn svg(height: f64, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" font-family=\"system-ui, sans-serif\" font-size=\"13\" \
         fill=\"#1c2430\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

/// `anchor` is `start`, `middle` or `end`.
pub fn text(x: f64, y: f64, anchor: &str, text: &str) -> String {
    let text = escaped(text);
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" dy=\".35em\" text-anchor=\"{anchor}\">{text}</text>\n")
}

fn path(points: impl IntoIterator<Item = (f64, f64)>, style: &str) -> String {
    let points: String = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
    format!("<polyline points=\"{points}\" fill=\"none\" {style}/>\n")
}

fn colour(look: usize) -> &'static str {
    COLOURS[look % COLOURS.len()]
}

fn marker((x, y): (f64, f64), look: usize) -> String {
    let (outline, fill) = (MARKERS[look % MARKERS.len()], colour(look));
    format!("<path transform=\"translate({x:.1} {y:.1})\" d=\"{outline}\" fill=\"{fill}\"/>\n")
}

const GRID: &str = "stroke=\"#e3e7ec\"";

pub fn lines(across: &Axis, score: &'static str, series: &[Series]) -> String {
    let (left, right, top, bottom) = (60.0, WIDTH - 260.0, 30.0, 380.0);
    let estimates = || series.iter().flat_map(|series| &series.points).map(|&(_, it)| it);
    let low = estimates().map(|it| it.mean - it.margin).fold(1.0, f64::min);
    let high = estimates().map(|it| it.mean + it.margin).fold(0.0, f64::max);
    let up = Axis::spanning(score, low, high);
    let x = |value| left + across.share(value) * (right - left);
    let y = |value| bottom - up.share(value) * (bottom - top);

    let mut body = text(10.0, 10.0, "start", up.title);
    body += &text((left + right) / 2.0, bottom + 38.0, "middle", across.title);
    for &tick in &up.ticks {
        body += &path([(left, y(tick)), (right, y(tick))], GRID);
        body += &text(left - 8.0, y(tick), "end", &tick.to_string());
    }
    for &tick in &across.ticks {
        body += &path([(x(tick), top), (x(tick), bottom)], GRID);
        body += &text(x(tick), bottom + 15.0, "middle", &tick.to_string());
    }
    for (index, &Series { ref name, look, ref points }) in series.iter().enumerate() {
        let stroke = format!("stroke=\"{}\"", colour(look));
        let dashes = DASHES[look / COLOURS.len() % DASHES.len()];
        let style = format!("{stroke} stroke-width=\"2\" stroke-dasharray=\"{dashes}\"");
        body += &path(points.iter().map(|&(at, it)| (x(at), y(it.mean))), &style);
        for &(at, Estimate { mean, margin }) in points.iter().filter(|(_, it)| it.margin > 0.0) {
            body += &path([(x(at), y(mean - margin)), (x(at), y(mean + margin))], &stroke);
        }
        body.extend(points.iter().map(|&(at, it)| marker((x(at), y(it.mean)), look)));
        let key = top + LINE_HEIGHT * index as f64;
        body += &path([(right + 20.0, key), (right + 46.0, key)], &style);
        body += &marker((right + 33.0, key), look);
        body += &text(right + 52.0, key, "start", name);
    }
    svg((bottom + 50.0).max(top + LINE_HEIGHT * series.len() as f64), &body)
}

/// A chart of R-precisions.
pub fn bars(bars: &[Bar]) -> String {
    let (left, right, pitch) = (260.0, WIDTH - 60.0, 26.0);
    let high = bars.iter().map(|it| it.estimate.mean + it.estimate.margin).fold(0.0, f64::max);
    let across = Axis::spanning("R-precision", 0.0, high);
    let x = |value| left + across.share(value) * (right - left);
    let bottom = pitch * bars.len() as f64 + 4.0;

    let mut body = text((left + right) / 2.0, bottom + 36.0, "middle", across.title);
    for &tick in &across.ticks {
        body += &path([(x(tick), 0.0), (x(tick), bottom)], GRID);
        body += &text(x(tick), bottom + 13.0, "middle", &tick.to_string());
    }
    for (index, Bar { name, look, estimate: Estimate { mean, margin }, is_faint }) in
        bars.iter().enumerate()
    {
        let y = pitch * (index as f64 + 0.5);
        let (colour, opacity) = (colour(*look), if *is_faint { 0.45 } else { 1.0 });
        let style = format!("stroke=\"{colour}\" stroke-width=\"18\" opacity=\"{opacity}\"");
        body += &path([(left, y), (x(*mean), y)], &style);
        body += &path([(x(mean - margin), y), (x(mean + margin), y)], "stroke=\"#1c2430\"");
        body += &text(left - 8.0, y, "end", name);
        body += &text(x(mean + margin) + 6.0, y, "start", &format!("{mean:.3}"));
    }
    svg(bottom + 48.0, &body)
}
