-- Erasing whose rows are gone, and whose bytes may not be yet.
CREATE TABLE erasures (
    id TEXT PRIMARY KEY,
    -- The copies in the home that are still to be removed.
    files TEXT NOT NULL,
    vacuumed INTEGER NOT NULL
);

-- Where the owner put exports and backups.
CREATE TABLE copies (
    path TEXT PRIMARY KEY
);
