-- What hooks carry from one process to the next. It holds no content, and goes by the host's id
-- for a session, which can move between workspaces.

CREATE TABLE hooked_sessions (
    name TEXT PRIMARY KEY,
    -- How far the host's log has been read: a hash of its path, the bytes and the records.
    log TEXT NOT NULL,
    log_bytes BIGINT NOT NULL,
    log_records BIGINT NOT NULL,
    -- Whether a compaction was announced and its end has not been heard of.
    compacting INTEGER NOT NULL
);

-- Which message a record of the log, or a call of the hook, turned out to be.
CREATE TABLE sightings (
    session TEXT NOT NULL,
    message_id TEXT NOT NULL,
    by_hook INTEGER NOT NULL,
    -- The host's id for the record or the turn.
    token TEXT NOT NULL,
    PRIMARY KEY (session, message_id, by_hook)
);

-- Only for a store on a server: recent commits, for a writer that lost the answer to look up.
CREATE TABLE commits (
    token TEXT PRIMARY KEY,
    -- In seconds, by the server's clock.
    time BIGINT NOT NULL
);

-- Only for a store that machines share: one's own replacement for a shelf's index folder.
CREATE TABLE own_folders (
    shelf_folder TEXT NOT NULL,
    machine TEXT NOT NULL,
    folder TEXT NOT NULL,
    PRIMARY KEY (shelf_folder, machine)
);
