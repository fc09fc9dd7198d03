-- The file, as a hash, that a memory was a passage of, so that it can leave with that passage.
CREATE TABLE note_files (
    memory_id TEXT PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    file TEXT NOT NULL
);
CREATE INDEX note_files_by_file ON note_files (file);
