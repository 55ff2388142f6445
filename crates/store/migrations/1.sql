-- Paths are bytes, since names need not be UTF-8. Flags are 0 or 1.

-- One row. The recipe grows whenever a descriptor is added or changes its version.
CREATE TABLE library (generation BIGINT NOT NULL, recipe BIGINT NOT NULL);
INSERT INTO library VALUES (0, 0);

CREATE TABLE settings (name TEXT PRIMARY KEY, value BYTES NOT NULL);

CREATE TABLE roots (path BYTES PRIMARY KEY, device BIGINT NOT NULL, inode BIGINT NOT NULL);

CREATE TABLE excludes (
    root BYTES NOT NULL REFERENCES roots ON DELETE CASCADE,
    pattern TEXT NOT NULL,
    PRIMARY KEY (root, pattern)
);

-- Folders inside roots where another drive begins.
CREATE TABLE mounts (path BYTES PRIMARY KEY);

-- A file is read again when its stamp, or that of a side file, differs from the one on disk.
-- Its models are counted here so that a rescan reads this table alone.
CREATE TABLE files (
    id SERIAL_KEY,
    path BYTES NOT NULL UNIQUE,
    stamp BYTES NOT NULL,
    model_count BIGINT NOT NULL
);

CREATE TABLE side_files (
    file BIGINT NOT NULL REFERENCES files ON DELETE CASCADE,
    path BYTES NOT NULL,
    stamp BYTES NOT NULL,
    PRIMARY KEY (file, path)
);
CREATE INDEX side_files_by_path ON side_files (path);

-- Without a file: a folder or file that could not be opened.
CREATE TABLE skipped (
    file BIGINT REFERENCES files ON DELETE CASCADE,
    path BYTES NOT NULL,
    reason TEXT NOT NULL,
    program_version TEXT NOT NULL
);
CREATE INDEX skipped_by_file ON skipped (file);
CREATE INDEX skipped_by_path ON skipped (path);

-- Lengths are in millimetres. The recipe is the last one for which the shape has every vector;
-- an imported shape has none.
CREATE TABLE shapes (
    id SERIAL_KEY,
    content BYTES NOT NULL UNIQUE,
    recipe BIGINT,
    triangles BIGINT NOT NULL,
    area DOUBLE PRECISION NOT NULL,
    extent_x DOUBLE PRECISION NOT NULL,
    extent_y DOUBLE PRECISION NOT NULL,
    extent_z DOUBLE PRECISION NOT NULL,
    partial BIGINT NOT NULL
);
CREATE INDEX shapes_by_recipe ON shapes (recipe);

-- Shapes that may have no model, so that finding those does not take a pass over all shapes.
CREATE TABLE loose_shapes (shape BIGINT PRIMARY KEY REFERENCES shapes ON DELETE CASCADE);

-- Without a file: an imported row, whose path is its id.
CREATE TABLE models (
    id SERIAL_KEY,
    path BYTES NOT NULL UNIQUE,
    file BIGINT REFERENCES files ON DELETE CASCADE,
    shape BIGINT NOT NULL REFERENCES shapes,
    format TEXT NOT NULL,
    bytes BIGINT NOT NULL
);
CREATE INDEX models_by_file ON models (file);
CREATE INDEX models_by_shape ON models (shape);

-- Every vector of a column has the column's version. An imported column has none.
CREATE TABLE vector_columns (
    id SERIAL_KEY,
    name TEXT NOT NULL UNIQUE,
    version BIGINT,
    metric TEXT NOT NULL,
    size BIGINT NOT NULL
);

CREATE TABLE vectors (
    shape BIGINT NOT NULL REFERENCES shapes ON DELETE CASCADE,
    column_id BIGINT NOT NULL REFERENCES vector_columns ON DELETE CASCADE,
    vector BYTES NOT NULL,
    PRIMARY KEY (shape, column_id)
);

-- The generation is that in which the record was written.
CREATE TABLE neighbours (
    shape BIGINT PRIMARY KEY REFERENCES shapes ON DELETE CASCADE,
    generation BIGINT NOT NULL,
    record BYTES NOT NULL
);
CREATE INDEX neighbours_by_generation ON neighbours (generation);

-- The shapes that came, changed or left since the last snapshot of the vectors, and when.
CREATE TABLE journal (shape BIGINT PRIMARY KEY, generation BIGINT NOT NULL);

-- Keyed by content and never cascaded, so that a label outlives a file that leaves and returns.
-- A single one was given to its model alone, and has no source that could bring it back.
CREATE TABLE labels (content BYTES PRIMARY KEY, class TEXT NOT NULL, single BIGINT NOT NULL);

-- At most one row: every shape's class as a number, but for the shapes relabelled since.
CREATE TABLE label_sheet (names BYTES NOT NULL, classes BYTES NOT NULL);
CREATE TABLE relabelled (shape BIGINT PRIMARY KEY);

-- A column's R-precision on the labels, which holds only for the generation it was measured on.
CREATE TABLE merits (
    name TEXT PRIMARY KEY,
    generation BIGINT NOT NULL,
    r_precision DOUBLE PRECISION NOT NULL
);

-- What shortlists a shape for duplicates; empty where it cannot be aligned.
CREATE TABLE signatures (
    shape BIGINT PRIMARY KEY REFERENCES shapes ON DELETE CASCADE,
    version BIGINT NOT NULL,
    signature BYTES NOT NULL
);

-- The other shape is named by its content, since it may be of another library.
CREATE TABLE verdicts (
    shape BIGINT NOT NULL REFERENCES shapes ON DELETE CASCADE,
    other BYTES NOT NULL,
    version BIGINT NOT NULL,
    verdict TEXT NOT NULL,
    scale DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (shape, other)
);

-- Contents that the user says are no duplicates. The paths tell two files of one content apart.
CREATE TABLE distinctions (
    a BYTES NOT NULL,
    a_path BYTES NOT NULL,
    b BYTES NOT NULL,
    b_path BYTES NOT NULL,
    PRIMARY KEY (a, b, a_path, b_path)
);

-- The signatures, or the vectors, of all the parts and shells inside a shape.
CREATE TABLE pieces (
    shape BIGINT NOT NULL REFERENCES shapes ON DELETE CASCADE,
    kind TEXT NOT NULL,
    recipe TEXT NOT NULL,
    record BYTES NOT NULL,
    PRIMARY KEY (shape, kind)
);
