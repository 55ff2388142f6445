-- The generation in which a shape came, and in which a model got its shape. Those above `settled`
-- arrived in a scan that has not ended yet.
ALTER TABLE library ADD COLUMN settled BIGINT NOT NULL DEFAULT 0;
ALTER TABLE shapes ADD COLUMN since BIGINT NOT NULL DEFAULT 0;
ALTER TABLE models ADD COLUMN since BIGINT NOT NULL DEFAULT 0;

-- The version of each format's reader. A shape that an earlier one read is outdated.
CREATE TABLE readers (format TEXT PRIMARY KEY, version BIGINT NOT NULL);
ALTER TABLE shapes ADD COLUMN outdated BIGINT NOT NULL DEFAULT 0;
CREATE INDEX outdated_shapes ON shapes (id) WHERE outdated = 1;

-- Labelled contents that have left a path, until it is known whether the file was edited.
CREATE TABLE departures (
    path BYTES PRIMARY KEY,
    content BYTES NOT NULL,
    file BIGINT NOT NULL,
    unix_time BIGINT NOT NULL,
    vanished BIGINT NOT NULL
);

-- Pairs of models that the user says are no duplicates. Each end is where its model was last seen,
-- with what it held, and the generation of that.
CREATE TABLE marks (
    id SERIAL_KEY,
    a_path BYTES NOT NULL,
    a_content BYTES NOT NULL,
    a_since BIGINT NOT NULL,
    b_path BYTES NOT NULL,
    b_content BYTES NOT NULL,
    b_since BIGINT NOT NULL
);

-- Labels have a generation of their own, so that editing one does not reload the vectors.
ALTER TABLE library ADD COLUMN label_generation BIGINT NOT NULL DEFAULT 0;

-- What each extractor has derived from a shape. A descriptor's data is in `vectors` instead.
CREATE TABLE extracts (
    shape BIGINT NOT NULL REFERENCES shapes ON DELETE CASCADE,
    extractor TEXT NOT NULL,
    version BIGINT NOT NULL,
    data BYTES NOT NULL,
    PRIMARY KEY (shape, extractor)
);
DROP TABLE signatures;
DROP TABLE pieces;

-- Which way is up, as the vision model sees it: z, y, x, -z, -y or -x, from 0.
ALTER TABLE shapes ADD COLUMN up BIGINT;

-- The user's word on that. Like a label, it is keyed by content and outlives a file that leaves.
CREATE TABLE chosen_ups (content BYTES PRIMARY KEY, up BIGINT NOT NULL);

-- Counts the commits that change what users see but rankings need not notice, such as a mark.
ALTER TABLE library ADD COLUMN edits BIGINT NOT NULL DEFAULT 0;

-- The keys of models that have left, which they get back if they return. A model whose key is
-- above `settled_model` is new to the scan that is running.
CREATE TABLE former_models (
    id BIGINT PRIMARY KEY,
    path BYTES NOT NULL UNIQUE,
    content BYTES NOT NULL,
    unix_time BIGINT NOT NULL
);
CREATE INDEX former_models_by_time ON former_models (unix_time);
ALTER TABLE library ADD COLUMN settled_model BIGINT NOT NULL DEFAULT 0;
UPDATE library SET settled_model = (SELECT coalesce(max(id), 0) FROM models);
-- So that the new ones among many copies are found at once.
DROP INDEX models_by_shape;
CREATE INDEX models_by_shape ON models (shape, id);

-- The greatest, mean and least width of a shape without its litter; 0 until it is read again.
-- A one-sided shape may be a scan.
ALTER TABLE shapes ADD COLUMN greatest_width DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE shapes ADD COLUMN mean_width DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE shapes ADD COLUMN least_width DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE shapes ADD COLUMN one_sided BIGINT NOT NULL DEFAULT 0;

-- The inverted index of fingerprints. A bucket's id is its segment's times 2^32, plus its number.
CREATE TABLE segments (
    id BIGINT PRIMARY KEY,
    bits BIGINT NOT NULL,
    shapes BIGINT NOT NULL,
    version BIGINT NOT NULL
);
CREATE TABLE postings (id SERIAL_KEY, data BYTES NOT NULL);

-- The shapes whose fingerprints the first segment lacks, and whether the second has them.
CREATE TABLE recent_fingerprints (
    shape BIGINT PRIMARY KEY REFERENCES shapes ON DELETE CASCADE,
    posted BIGINT NOT NULL
);
CREATE INDEX unposted_fingerprints ON recent_fingerprints (shape) WHERE posted = 0;

-- How a shape is related to another content, which may be of another library.
DROP TABLE verdicts;
CREATE TABLE verdicts (
    shape BIGINT NOT NULL REFERENCES shapes ON DELETE CASCADE,
    other BYTES NOT NULL,
    any_scale BIGINT NOT NULL,
    version BIGINT NOT NULL,
    relation BYTES NOT NULL,
    PRIMARY KEY (shape, other, any_scale)
);

-- Answers that hold for one edition of the library.
CREATE TABLE memos (name TEXT PRIMARY KEY, edition BIGINT NOT NULL, data BYTES NOT NULL);

-- The bytes of each model that was added without a file. Such a model has a format, which an
-- imported row lacks.
CREATE TABLE meshes (shape BIGINT PRIMARY KEY REFERENCES shapes ON DELETE CASCADE, data BYTES NOT NULL);

-- What filters test, packed for a page of consecutive shapes. A change to a shape or its models
-- removes the page, and the end of a scan writes it again.
CREATE TABLE sheets (page BIGINT, kind BIGINT, data BYTES NOT NULL, PRIMARY KEY (page, kind));

-- How many models lie at or inside a root; unknown until the end of its first scan.
ALTER TABLE roots ADD COLUMN models BIGINT;
