//! Every shape's class as a number, in one record, so that a search need not read a million labels.
//!
//! The sheet may be behind: `relabelled` lists the shapes whose labels changed after it was made,
//! and newer shapes lie beyond its end.

use std::collections::{BTreeMap, HashMap};

use crate::value::values;
use crate::{Result, Scope, ShapeId, Transaction};

/// This many labels are read about as quickly as a sheet.
const FEW: u64 = 1024;
/// Ends each name, and is in no UTF-8 text.
const END: u8 = 0xff;

/// The size of the training set.
#[derive(Debug, Default, PartialEq)]
pub struct LabelCounts {
    /// How many models have a label, copies included.
    pub models: u64,
    /// How many shapes in use each class has.
    pub shapes: BTreeMap<String, u64>,
}

#[derive(Default)]
struct Sheet {
    /// Class n has the nth name, from 1.
    names: Vec<u8>,
    /// By the shapes' keys, in little-endian order; 0 for no label.
    classes: Vec<[u8; 4]>,
}

impl Sheet {
    fn write(&mut self, labels: &[(ShapeId, String)]) {
        let mut numbers: HashMap<&[u8], u32> =
            labels.iter().map(|(_, name)| (name.as_bytes(), 0)).collect();
        let mut count = 0;
        for name in self.names.split_inclusive(|&byte| byte == END) {
            count += 1;
            numbers.get_mut(&name[..name.len() - 1]).into_iter().for_each(|it| *it = count);
        }
        for (shape, name) in labels {
            let number = numbers.entry(name.as_bytes()).or_default();
            if *number == 0 {
                self.names.extend(name.bytes().chain([END]));
                count += 1;
                *number = count;
            }
            let place = shape.0 as usize;
            self.classes.resize(self.classes.len().max(place + 1), [0; 4]);
            self.classes[place] = number.to_le_bytes();
        }
    }
}

impl Transaction<'_> {
    /// Visits each labelled shape with a number that stands for its class within this call.
    pub fn each_class(&self, scope: Scope, mut visit: impl FnMut(ShapeId, u32)) -> Result<()> {
        if !matches!(scope, Scope::All) {
            let mut numbers = HashMap::new();
            for (shape, name) in self.labels_where(&self.among(scope, "id"))? {
                let next = numbers.len() as u32;
                visit(shape, *numbers.entry(name).or_insert(next));
            }
            return Ok(());
        }
        let classes = self.current_sheet()?.classes.into_iter().map(u32::from_le_bytes);
        let labelled = (0..).zip(classes).filter(|&(_, class)| class > 0);
        labelled.for_each(|(shape, class)| visit(ShapeId(shape), class));
        Ok(())
    }

    /// Counts the labels from the sheets alone.
    pub fn count_labels(&self) -> Result<LabelCounts> {
        let Sheet { names, classes } = self.current_sheet()?;
        if classes.is_empty() {
            return Ok(LabelCounts::default());
        }
        let mut copies = vec![0_u32; classes.len()];
        self.each_file_name(Scope::All, |shape, _, _| {
            copies.get_mut(shape.0 as usize).into_iter().for_each(|count| *count += 1);
        })?;
        let names = Vec::from_iter(names.split(|&byte| byte == END));
        let (mut models, mut sizes) = (0, vec![0; names.len()]);
        for (class, copies) in classes.into_iter().map(u32::from_le_bytes).zip(copies) {
            if let Some(size) = class.checked_sub(1).and_then(|it| sizes.get_mut(it as usize)) {
                models += u64::from(copies);
                *size += u64::from(copies > 0);
            }
        }
        let named = names.into_iter().map(|it| String::from_utf8_lossy(it).into_owned()).zip(sizes);
        Ok(LabelCounts { models, shapes: named.filter(|&(_, size)| size > 0).collect() })
    }

    /// Stores the sheet anew if it is far behind.
    pub fn renew_label_sheet(&self) -> Result<()> {
        let end: Option<u64> =
            self.optional("SELECT length(classes) / 4 FROM label_sheet", &[], |mut it| it.next())?;
        let last = self.last_shape()?.0 as u64;
        let count_few = |table: &str| {
            let sql = format!("SELECT count(*) FROM (SELECT 1 FROM {table} LIMIT {FEW}) AS few");
            self.value::<u64>(&sql, &[])
        };
        let behind = match end {
            Some(end) => count_few("relabelled")? + last.saturating_sub(end),
            None => count_few("labels")?,
        };
        if behind >= FEW {
            let Sheet { names, mut classes } = self.current_sheet()?;
            classes.resize(last as usize + 1, [0; 4]);
            self.drop_label_sheet()?;
            let sql = "INSERT INTO label_sheet (names, classes) VALUES ($1, $2)";
            self.execute(sql, values![names, classes.as_flattened()])?;
        }
        Ok(())
    }

    pub(crate) fn note_relabelled(&self, shapes: &[ShapeId]) -> Result<()> {
        let among = self.among(Scope::These(shapes), "id");
        let sql = format!(
            "INSERT INTO relabelled (shape)
             SELECT id FROM label_sheet CROSS JOIN shapes WHERE {among}
             ON CONFLICT DO NOTHING"
        );
        self.note_label_change();
        self.execute(&sql, &[]).map(drop)
    }

    pub(crate) fn drop_label_sheet(&self) -> Result<()> {
        self.execute("DELETE FROM relabelled", &[])?;
        self.execute("DELETE FROM label_sheet", &[]).map(drop)
    }

    fn current_sheet(&self) -> Result<Sheet> {
        let stored = self.optional("SELECT names, classes FROM label_sheet", &[], |mut row| {
            Ok(Sheet { names: row.next()?, classes: row.next::<&[u8]>()?.as_chunks().0.to_vec() })
        })?;
        let Some(mut sheet) = stored else {
            let mut sheet = Sheet::default();
            // Labels are gone through, and not shapes, since there are few. Unused shapes may return.
            let sql = "SELECT id, class FROM labels CROSS JOIN shapes
                       WHERE labels.content = shapes.content";
            sheet.write(&self.all(sql, &[], |mut row| Ok((row.next()?, row.next()?)))?);
            return Ok(sheet);
        };
        for shape in self.all("SELECT shape FROM relabelled", &[], |mut row| row.next::<usize>())? {
            sheet.classes.get_mut(shape).into_iter().for_each(|class| *class = [0; 4]);
        }
        let mut later = self.labels_where("id IN (SELECT shape FROM relabelled)")?;
        later.extend(self.labels_where(&format!("id >= {}", sheet.classes.len()))?);
        if !later.is_empty() {
            sheet.write(&later);
        }
        Ok(sheet)
    }

    /// The class of each labelled shape among `shapes`.
    pub fn labels_of(&self, shapes: &[ShapeId]) -> Result<Vec<(ShapeId, String)>> {
        self.labels_where(&self.among(Scope::These(shapes), "id"))
    }

    fn labels_where(&self, condition: &str) -> Result<Vec<(ShapeId, String)>> {
        let sql = format!(
            "SELECT id, class FROM shapes CROSS JOIN labels
             WHERE labels.content = shapes.content AND {condition}"
        );
        self.all(&sql, &[], |mut row| Ok((row.next()?, row.next()?)))
    }
}
