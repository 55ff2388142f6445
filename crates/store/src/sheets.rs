//! Sheets: the sizes and file names of all shapes, packed so that a filter need not step through
//! a million rows.
//!
//! Shapes are cut into pages by their keys. A page that changes loses its sheets, and is read from
//! the records until [`Transaction::renew_sheets`], so a sheet is never out of date.

use crate::value::values;
use crate::{Fault, ModelPath, Result, Scope, ShapeId, Transaction};

pub(crate) const SHAPES_PER_PAGE: i64 = 2048;

#[derive(Clone, Copy)]
enum Kind {
    /// For each shape its key, widths and extents, in four bytes each.
    Sizes,
    /// For each model its shape and two lengths, in four bytes each, and then its name and format.
    Names,
}

impl Transaction<'_> {
    /// Visits the widths and extents of some shapes, in no set order.
    pub fn each_size(
        &self,
        scope: Scope,
        mut visit: impl FnMut(ShapeId, [f32; 3], [f64; 3]),
    ) -> Result<()> {
        self.each_sheet(Kind::Sizes, scope, |sheet| {
            let (records, rest) = sheet.as_chunks().0.as_chunks();
            for &[key, greatest, mean, least, x, y, z] in records {
                let number = f32::from_le_bytes;
                let widths = [number(greatest), number(mean), number(least)];
                let extents = [number(x).into(), number(y).into(), number(z).into()];
                visit(ShapeId(u32::from_le_bytes(key).into()), widths, extents);
            }
            rest.is_empty().then_some(())
        })
    }

    /// Visits the shape, file name and format of each model of some shapes, in no set order.
    pub fn each_file_name(
        &self,
        scope: Scope,
        mut visit: impl FnMut(ShapeId, &[u8], &[u8]),
    ) -> Result<()> {
        self.each_sheet(Kind::Names, scope, |mut sheet| {
            while !sheet.is_empty() {
                let head: &[[u8; 4]; 3] = sheet.split_off(..12)?.as_chunks().0.as_array()?;
                let [key, name, format] = head.map(u32::from_le_bytes);
                let name = sheet.split_off(..name as usize)?;
                visit(ShapeId(key.into()), name, sheet.split_off(..format as usize)?);
            }
            Some(())
        })
    }

    /// Writes the sheets of the pages that have changed.
    pub fn renew_sheets(&self) -> Result<()> {
        self.dropped_page.set(None);
        let mut present =
            self.all("SELECT DISTINCT page FROM sheets", &[], |mut row| row.next())?;
        present.sort_unstable();
        for page in (0..self.count_pages()?).filter(|page| present.binary_search(page).is_err()) {
            for kind in [Kind::Sizes, Kind::Names] {
                let sql = "INSERT INTO sheets (page, kind, data) VALUES ($1, $2, $3)";
                self.execute(sql, values![page, kind as i64, self.pack_page(kind, page)?])?;
            }
        }
        Ok(())
    }

    /// Must be called whenever a shape comes, or its size or models change.
    pub(crate) fn drop_sheets_of(&self, shape: ShapeId) -> Result<()> {
        let page = shape.0 / SHAPES_PER_PAGE;
        if self.dropped_page.replace(Some(page)) != Some(page) {
            self.execute("DELETE FROM sheets WHERE page = $1", values![page])?;
        }
        Ok(())
    }

    /// Drops every sheet, so that all are made again from the records.
    pub fn drop_sheets(&self) -> Result<()> {
        self.execute("DELETE FROM sheets WHERE page >= 0", &[]).map(drop)
    }

    fn count_pages(&self) -> Result<i64> {
        Ok(self.last_shape()?.0 / SHAPES_PER_PAGE + 1)
    }

    /// `read` returns `None` for a sheet that is cut short.
    fn each_sheet(
        &self,
        kind: Kind,
        scope: Scope,
        mut read: impl FnMut(&[u8]) -> Option<()>,
    ) -> Result<()> {
        let mut read =
            |sheet: &[u8]| read(sheet).ok_or_else(|| Fault::Damaged("a sheet is cut short".into()));
        if !matches!(scope, Scope::All) {
            let sheet = self.pack(kind, |column| self.among(scope, column))?;
            return read(&sheet).map_err(|fault| self.error(fault));
        }
        let mut is_read = vec![false; self.count_pages()? as usize];
        self.each(
            "SELECT page, data FROM sheets WHERE kind = $1",
            values![kind as i64],
            |mut row| {
                is_read.get_mut(row.next::<usize>()?).into_iter().for_each(|it| *it = true);
                read(row.next()?)
            },
        )?;
        for (page, _) in (0..).zip(is_read).filter(|(_, is_read)| !is_read) {
            read(&self.pack_page(kind, page)?).map_err(|fault| self.error(fault))?;
        }
        Ok(())
    }

    fn pack_page(&self, kind: Kind, page: i64) -> Result<Vec<u8>> {
        let [first, end] = [page, page + 1].map(|page| page * SHAPES_PER_PAGE);
        self.pack(kind, |column| format!("{column} >= {first} AND {column} < {end}"))
    }

    /// A sheet from the records. `which` gives a condition on the column that holds a shape's key.
    fn pack(&self, kind: Kind, which: impl Fn(&str) -> String) -> Result<Vec<u8>> {
        let sql = match kind {
            Kind::Sizes => format!(
                "SELECT id, greatest_width, mean_width, least_width, extent_x, extent_y, extent_z
                 FROM shapes WHERE {}",
                which("id")
            ),
            Kind::Names => {
                format!("SELECT shape, path, format FROM models WHERE {}", which("shape"))
            }
        };
        let mut sheet = Vec::new();
        self.each(&sql, &[], |mut row| {
            sheet.extend(row.next::<u32>()?.to_le_bytes());
            match kind {
                Kind::Sizes => {
                    for _ in 0..6 {
                        sheet.extend((row.next::<f64>()? as f32).to_le_bytes());
                    }
                }
                Kind::Names => {
                    let (path, format): (ModelPath, &str) = (row.next()?, row.next()?);
                    let name = path.file_name().unwrap_or_default();
                    let texts = [name.as_encoded_bytes(), format.as_bytes()];
                    sheet.extend(texts.map(|it| (it.len() as u32).to_le_bytes()).as_flattened());
                    sheet.extend(texts.into_iter().flatten());
                }
            }
            Ok(())
        })?;
        Ok(sheet)
    }
}
