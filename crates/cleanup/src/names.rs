//! The marks that file managers, browsers and sync clients add to the name of a copy.
//!
//! A bare number, as in `part 2` or `wheel_1`, is no such mark: kits number their parts that way.

use std::iter::successors;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

const COPY: &str = "(?:copy|kopie|copie|c[oó]pia|k[oó]pia|kopi|kopio|kopya|kopija|másolata?|\
    [кК]опия|[кК]опія|αντίγραφο|salinan|bản sao|コピー|副本|複製|拷貝|拷贝|复件|복사본)";
const CONFLICT: &str = "(?:conflicted copy|(?:case|sync|encoding|whitespace) conflict|sfconflict|\
    in konflikt stehende kopie|konfliktkopie?|copie en conflit|c[oó]pia (?:en|in|em) confli\\w+|\
    conflicterende kopie|kopia powodująca konflikt|[кК]онфликтующая копия|競合コピー|冲突副本)";

/// Matches one mark, at the end or the start of a name without its extension.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let endings = [
        // Browsers, Windows and Dolphin. Four digits would be a year.
        r" ?\([1-9]\d{0,2}\)".into(),
        // Windows, and Finder.
        format!(r"(?: [-–—])? {COPY}(?: \d+)?"),
        r"(?:のコピー|的?副本|拷貝|拷贝) ?\d*".into(),
        // Nautilus, Nemo, Caja and Thunar.
        format!(
            r" ?[(（](?:(?:another|weitere|autre|otra|altra|outra|\d+\S*) )?{COPY}(?: \d+)?[)）]"
        ),
        // Dropbox, Nextcloud and Seafile; ownCloud; Syncthing.
        format!(r" \([^()]*{CONFLICT}[^()]*\)"),
        r"_conflict-\d{8}-\d{6}".into(),
        r"\.sync-conflict-\d{8}-\d{6}(?:-\w{7})?".into(),
    ];
    // Google Drive, and older Windows.
    let start = format!(r"{COPY}(?: \(\d+\))? (?:of|von|de|di|van|av|af) ");
    Regex::new(&format!("(?i)(?:{})$|^{start}", endings.join("|"))).expect("the pattern is valid")
});

/// The last name of a path, in one Unicode form. Different bytes that are not UTF-8 stay different.
pub fn name_of(path: &Path) -> String {
    let chunks = path.file_name().unwrap_or_default().as_encoded_bytes().utf8_chunks();
    chunks.map(|it| format!("{}{}", it.valid().nfc(), it.invalid().escape_ascii())).collect()
}

/// The names that a file or folder would be a copy of, with one mark fewer each.
pub fn originals(path: &Path) -> Vec<String> {
    let unmarked = |stem: &str| {
        let mark = MARK.find(stem).filter(|mark| mark.len() < stem.len())?;
        Some([&stem[..mark.start()], &stem[mark.end()..]].concat())
    };
    let original = |name: &String| {
        let before_extension = |(stem, extension)| Some(unmarked(stem)? + "." + extension);
        name.rsplit_once('.').and_then(before_extension).or_else(|| unmarked(name))
    };
    successors(original(&name_of(path)), original).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_of_common_programs_are_taken_off() {
        let marked = "a (1)|a(12)|a - Copy|a - Copy (2)|a - Copy - Copy|a - Kopie|a — копия|\
            a - コピー|a - 副本|a copy|a copy 2|a co\u{301}pia|aのコヒ\u{309a}ー 2|a 복사본|a (copy)|\
            a (another copy)|a (3rd copy)|a (Copy 2)|a (3. Kopie)|Copy of a|Copy (2) of a|\
            Kopie von a (1)|a (pc's conflicted copy 2026-01-02)|a (Case Conflict)|\
            a (conflicted copy 2026-01-02 101112)|a (Copie en conflit de pc 2026-01-02)|\
            a_conflict-20260102-101112|a.sync-conflict-20260102-101112-ABCDEF7";
        for name in marked.split('|') {
            assert_eq!(originals(format!("{name}.stl").as_ref()).last().unwrap(), "a.stl");
        }
        assert_eq!(originals("kit v1.2 - Copy".as_ref()), ["kit v1.2"]);
    }

    #[test]
    fn the_numbers_and_words_of_a_kit_are_no_marks() {
        let plain = "part 2|wheel_1|leg-2|pin.001|a (left)|a (2024)|a (05)|a (x2)|photocopy|copy|\
            (1)|a copy holder|a (conflict zone)";
        for name in plain.split('|') {
            assert_eq!(originals(format!("{name}.stl").as_ref()), [""; 0]);
        }
    }
}
