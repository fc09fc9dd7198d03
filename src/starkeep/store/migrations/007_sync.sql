-- The workspaces that were chosen for a shared folder. An empty id is for memories of no workspace.
CREATE TABLE sync_shares (
    workspace_id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

-- What is known of each shared record. It holds hashes, never content.
CREATE TABLE sync_entries (
    key TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL,
    type TEXT NOT NULL,
    local_id TEXT NOT NULL,
    -- Its order among those of its type.
    place BIGINT NOT NULL,
    unsent INTEGER NOT NULL,
    -- How many times erasing has changed it.
    cut_count INTEGER NOT NULL,
    -- The first and the last of this machine's files that carry it, or zero.
    first_file BIGINT NOT NULL,
    last_file BIGINT NOT NULL,
    -- The machine whose files have it as it stands, if that is another.
    carrier TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX sync_entries_by_local_id ON sync_entries (local_id);
CREATE INDEX sync_entries_unsent ON sync_entries (workspace_id) WHERE unsent = 1;
CREATE INDEX sync_entries_cut ON sync_entries (cut_count) WHERE cut_count > 0;
CREATE INDEX sync_entries_by_carrier ON sync_entries (workspace_id, carrier) WHERE carrier <> '';
CREATE INDEX sync_entries_by_first ON sync_entries (first_file) WHERE first_file > 0;
CREATE INDEX sync_entries_by_last ON sync_entries (last_file) WHERE last_file > 0;

CREATE TABLE sync_files (
    workspace_id TEXT NOT NULL,
    name TEXT NOT NULL,
    size BIGINT NOT NULL,
    taken INTEGER NOT NULL,
    -- The store's count of cuts when the file was last searched for erased text, and the finding.
    searched BIGINT NOT NULL,
    stale INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, name)
);

-- The erasures in each shared workspace, here and elsewhere.
CREATE TABLE sync_erasures (
    id TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL,
    record TEXT NOT NULL
);

-- When old data was last tidied away, and the date by which its age was judged.
CREATE TABLE tidyings (
    id INTEGER PRIMARY KEY,
    time BIGINT NOT NULL,
    judged_at BIGINT NOT NULL,
    -- The last receipt and the last change that it dealt with.
    receipt BIGINT NOT NULL,
    sequence BIGINT NOT NULL
);
CREATE INDEX messages_to_age ON messages (time) WHERE speaker = 'tool' AND text <> '[aged out]';

-- The index folders that have had a commit. One that a crash kept from it has lost nothing.
CREATE TABLE built_indexes (
    folder TEXT PRIMARY KEY
);
