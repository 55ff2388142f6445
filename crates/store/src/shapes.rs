//! Shapes: one for each distinct content.

use akin3d_mesh::Orientation;

use crate::sheets::SHAPES_PER_PAGE;
use crate::value::{Fields, values};
use crate::{Content, Fault, Result, Scope, ShapeId, Transaction};

/// The size of a shape, in millimetres. All zero for an imported row.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Measures {
    /// How many triangles it has, every instance counted.
    pub triangles: u64,
    /// The area of its surface.
    pub area: f64,
    /// The sides of the box around it, along the file's axes.
    pub extents: [f64; 3],
    /// Whether some of its faces could not be meshed.
    pub partial: bool,
    /// The greatest, mean and least width of the object in it, whichever way that is turned. They
    /// are 0 in an upgraded library until its next scan.
    #[serde(skip)]
    pub widths: [f32; 3],
    /// Whether it is open and faces one way, as a scan of one side does.
    #[serde(skip)]
    pub one_sided: bool,
}

/// What byte-identical models share.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Its key.
    pub id: ShapeId,
    /// What identifies it in any library.
    pub content: Content,
    /// Its size.
    pub measures: Measures,
    /// What is known of its way up.
    pub orientation: Orientation,
}

const SELECT_SHAPES: &str =
    "SELECT id, content, triangles, area, extent_x, extent_y, extent_z, partial,
    greatest_width, mean_width, least_width, one_sided, up,
    (SELECT up FROM chosen_ups WHERE chosen_ups.content = shapes.content) FROM shapes";

/// Matches the shapes that some model has.
pub(crate) const IN_USE: &str =
    "NOT EXISTS (SELECT 1 FROM loose_shapes WHERE loose_shapes.shape = shapes.id
     AND NOT EXISTS (SELECT 1 FROM models WHERE models.shape = loose_shapes.shape))";

fn measures(row: &mut Fields) -> Result<Measures, Fault> {
    Ok(Measures {
        triangles: row.next()?,
        area: row.next()?,
        extents: [row.next()?, row.next()?, row.next()?],
        partial: row.next()?,
        widths: [row.next()?, row.next()?, row.next()?].map(|width: f64| width as f32),
        one_sided: row.next()?,
    })
}

fn shape(mut row: Fields) -> Result<Shape, Fault> {
    Ok(Shape {
        id: row.next()?,
        content: row.next()?,
        measures: measures(&mut row)?,
        orientation: Orientation { seen: row.next()?, chosen: row.next()? },
    })
}

impl Transaction<'_> {
    /// How many shapes are in use.
    pub fn count_shapes(&self) -> Result<u64> {
        self.value(
            "SELECT (SELECT count(*) FROM shapes) - count(*) FROM loose_shapes
             WHERE NOT EXISTS (SELECT 1 FROM models WHERE models.shape = loose_shapes.shape)",
            &[],
        )
    }

    /// The shapes in use, in the order of their contents, which no scan's timing affects.
    pub fn shapes(&self, scope: Scope) -> Result<Vec<Shape>> {
        let among = self.among(scope, "id");
        self.all(
            &format!("{SELECT_SHAPES} WHERE {among} AND {IN_USE} ORDER BY content"),
            &[],
            shape,
        )
    }

    /// A key that no shape's is above, and about the number of shapes.
    pub fn last_shape(&self) -> Result<ShapeId> {
        self.value("SELECT coalesce(max(id), 0) FROM shapes", &[])
    }

    /// The keys of some of [`Transaction::shapes`], in the same order.
    pub fn shape_ids(&self, scope: Scope) -> Result<Vec<ShapeId>> {
        let among = self.among(scope, "id");
        let sql = format!("SELECT id FROM shapes WHERE {among} AND {IN_USE} ORDER BY content");
        self.all(&sql, &[], |mut row| row.next())
    }

    /// The shape with this key.
    pub fn shape(&self, id: ShapeId) -> Result<Option<Shape>> {
        self.optional(&format!("{SELECT_SHAPES} WHERE id = $1"), values![id], shape)
    }

    /// The key of the shape with this content.
    pub fn shape_with(&self, content: Content) -> Result<Option<ShapeId>> {
        self.optional("SELECT id FROM shapes WHERE content = $1", values![content], |mut row| {
            row.next()
        })
    }

    /// Adds a shape, or updates the one with its content. In the same transaction the caller gives
    /// it every vector of `recipe` that it lacks. An imported row has neither measures nor a recipe.
    pub fn put_shape(
        &self,
        content: Content,
        measured: Option<(Measures, u64)>,
    ) -> Result<ShapeId> {
        let (measures, recipe) = measured.unzip();
        let Measures { triangles, area, extents: [x, y, z], partial, widths, one_sided } =
            measures.unwrap_or_default();
        let [greatest, mean, least] = widths.map(f64::from);
        let id = self.value(
            "INSERT INTO shapes
                 (content, triangles, area, extent_x, extent_y, extent_z, partial, recipe,
                  greatest_width, mean_width, least_width, one_sided, since)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12,
                 (SELECT generation + 1 FROM library))
             ON CONFLICT (content) DO UPDATE SET triangles = $2, area = $3,
                 extent_x = $4, extent_y = $5, extent_z = $6, partial = $7, outdated = 0,
                 greatest_width = $9, mean_width = $10, least_width = $11, one_sided = $12,
                 recipe = CASE WHEN shapes.recipe > $8 THEN shapes.recipe ELSE $8 END
             RETURNING id",
            values![
                content, triangles, area, x, y, z, partial, recipe, greatest, mean, least,
                one_sided
            ],
        )?;
        self.loosen_shape(id)?;
        Ok(id)
    }

    /// The number of the current recipe: the library's descriptors, at their versions.
    pub fn recipe(&self) -> Result<u64> {
        self.value("SELECT recipe FROM library", &[])
    }

    /// Notes that a shape may have no model.
    pub(crate) fn loosen_shape(&self, shape: ShapeId) -> Result<()> {
        self.note_change(shape)?;
        self.drop_sheets_of(shape)?;
        self.execute(
            "INSERT INTO loose_shapes (shape)
             VALUES ($1) ON CONFLICT DO NOTHING",
            values![shape],
        )
        .map(drop)
    }

    /// Removes the shapes that no model has, with their vectors. The caller holds the upkeep lock,
    /// since a running scan may be about to use them.
    pub fn remove_unused_shapes(&self) -> Result<u64> {
        let pages = format!("SELECT shape / {SHAPES_PER_PAGE} FROM loose_shapes");
        self.execute(&format!("DELETE FROM sheets WHERE page IN ({pages})"), &[])?;
        let removed = self.change(
            "DELETE FROM shapes WHERE id IN (SELECT shape FROM loose_shapes)
             AND NOT EXISTS (SELECT 1 FROM models WHERE shape = shapes.id)",
            &[],
        )?;
        self.execute("DELETE FROM loose_shapes WHERE shape > 0", &[])?;
        Ok(removed)
    }

    /// How many shapes lack a vector of the current recipe.
    pub fn count_shapes_lacking_vectors(&self) -> Result<u64> {
        self.value(
            &format!(
                "SELECT count(*) FROM shapes WHERE recipe < (SELECT recipe FROM library) AND {IN_USE}"
            ),
            &[],
        )
    }
}
