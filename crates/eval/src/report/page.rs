//! The report's HTML.

use super::exhibit::{Exhibit, escaped};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>akin3d evaluation</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 880px; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.15rem; margin: 2.5rem 0 0 }
p { color: #4a5565; margin: .25rem 0 .75rem }
a { color: #0b62a8 }
svg { max-width: 100%; height: auto }
.table { overflow: auto; max-height: 90vh }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; width: 100% }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid #e3e7ec }
th { position: sticky; top: 0; background: #f3f5f8 }
th:first-child, td:first-child { text-align: left }
</style>
<h1>akin3d evaluation</h1>
"#;

pub fn page(header: &[String], exhibits: &[Exhibit]) -> String {
    let sections: String = exhibits.iter().map(section).collect();
    let header: String = header.iter().map(|it| format!("<p>{}</p>\n", escaped(it))).collect();
    format!("{HEAD}{header}{sections}</html>\n")
}

fn section(Exhibit { file, title, caption, svg, table }: &Exhibit) -> String {
    let drawing =
        svg.as_ref().map_or(String::new(), |_| format!(r#"<a href="{file}.svg">SVG</a> "#));
    let body = svg.clone().unwrap_or_else(|| html_table(table));
    let caption = escaped(caption);
    format!(
        "<h2 id=\"{file}\">{title}</h2>\n\
         <p>{caption} {drawing}<a href=\"{file}.csv\">CSV</a></p>\n{body}\n"
    )
}

fn html_table(rows: &[Vec<String>]) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cells = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell)));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let rows: String = rows.iter().enumerate().map(row).collect();
    format!("<div class=\"table\"><table>\n{rows}</table></div>")
}
