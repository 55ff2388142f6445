-- To unpack a compressed sheet takes longer than to send it.
ALTER TABLE sheets ALTER COLUMN data SET STORAGE EXTERNAL;
