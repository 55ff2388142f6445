-- What format 1 has in PostgreSQL besides the tables that both stores share.

CREATE TABLE format (version BIGINT NOT NULL);
INSERT INTO format VALUES (0);

CREATE TABLE codes (shape BIGINT PRIMARY KEY REFERENCES shapes ON DELETE CASCADE, code BIT(512) NOT NULL);
CREATE INDEX codes_by_distance ON codes USING hnsw (code bit_hamming_ops) WITH (m = 12, ef_construction = 40);

CREATE INDEX journal_by_generation ON journal (generation);

-- Vectors do not compress, and would cost a second lookup if they lay outside their rows.
ALTER TABLE vectors SET (toast_tuple_target = 8160);
