-- Times are microseconds since 1970, UTC. Lists are JSON text. Flags are 0 or 1.

-- == Workspaces, messages and memories ==

CREATE TABLE workspaces (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    sealed INTEGER NOT NULL
);

-- The remotes, checkouts and folders by which a workspace is recognised.
CREATE TABLE workspace_keys (
    key TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces
);

CREATE TABLE sessions (
    number BIGINT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces,
    name TEXT NOT NULL,
    host TEXT NOT NULL DEFAULT '',
    branch TEXT NOT NULL DEFAULT '',
    -- The last position and turn given out, and the position of the person's last message.
    positions BIGINT NOT NULL DEFAULT 0,
    turns BIGINT NOT NULL DEFAULT 0,
    asked BIGINT NOT NULL DEFAULT 0,
    started_at BIGINT,
    ended_at BIGINT,
    UNIQUE (workspace_id, name)
);
CREATE INDEX sessions_by_end ON sessions (workspace_id, ended_at);

CREATE TABLE session_files (
    session BIGINT NOT NULL REFERENCES sessions,
    path TEXT NOT NULL,
    PRIMARY KEY (session, path)
);

CREATE TABLE messages (
    -- The session's number in the high 32 bits and the position in the low, so a session is a range.
    key BIGINT PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session BIGINT NOT NULL REFERENCES sessions,
    message_id TEXT NOT NULL,
    speaker TEXT NOT NULL,
    time BIGINT NOT NULL,
    hash TEXT NOT NULL,
    length BIGINT NOT NULL,
    tool TEXT NOT NULL,
    failed INTEGER NOT NULL,
    status TEXT NOT NULL,
    scope TEXT NOT NULL,
    import_id TEXT,
    text TEXT NOT NULL,
    UNIQUE (session, message_id)
);
CREATE INDEX messages_to_age ON messages (time) WHERE speaker = 'tool' AND text <> '[aged out]';

CREATE TABLE memories (
    id TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL,
    scope TEXT NOT NULL,
    targets TEXT NOT NULL,
    status TEXT NOT NULL,
    successor TEXT NOT NULL,
    kind TEXT NOT NULL,
    layer TEXT NOT NULL,
    tags TEXT NOT NULL,
    weight DOUBLE PRECISION NOT NULL,
    pinned INTEGER NOT NULL,
    todo TEXT NOT NULL,
    source TEXT NOT NULL,
    unverified INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    hits BIGINT NOT NULL,
    last_hit_at BIGINT,
    activation DOUBLE PRECISION NOT NULL,
    strength DOUBLE PRECISION NOT NULL,
    claims TEXT NOT NULL,
    valid_from BIGINT,
    valid_to BIGINT,
    task TEXT NOT NULL,
    broadcast INTEGER NOT NULL,
    embed INTEGER NOT NULL DEFAULT 1,
    standing INTEGER NOT NULL,
    text_print TEXT NOT NULL,
    title_print TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX memories_by_workspace ON memories (workspace_id, updated_at);
CREATE INDEX memories_by_text ON memories (text_print);
CREATE INDEX memories_by_title ON memories (title_print) WHERE title_print <> '';
CREATE INDEX memories_by_successor ON memories (successor) WHERE successor <> '';
CREATE INDEX memories_shared ON memories (updated_at) WHERE scope IN ('selected', 'global');
CREATE INDEX memories_standing ON memories (workspace_id) WHERE standing = 1;
CREATE INDEX memories_open ON memories (workspace_id) WHERE todo = 'open';
CREATE INDEX memories_not_embedded ON memories (id) WHERE embed = 0;

CREATE TABLE memory_revisions (
    memory_id TEXT NOT NULL REFERENCES memories,
    revision INTEGER NOT NULL,
    action TEXT NOT NULL,
    time BIGINT NOT NULL,
    import_id TEXT,
    snapshot TEXT NOT NULL,
    PRIMARY KEY (memory_id, revision)
);

CREATE TABLE quotes (
    memory_id TEXT NOT NULL REFERENCES memories,
    ordinal INTEGER NOT NULL,
    message BIGINT NOT NULL REFERENCES messages,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    withdrawn INTEGER NOT NULL,
    PRIMARY KEY (memory_id, ordinal)
);
CREATE INDEX quotes_by_message ON quotes (message);

CREATE TABLE links (
    source TEXT NOT NULL REFERENCES memories,
    target TEXT NOT NULL REFERENCES memories,
    kind TEXT NOT NULL,
    weight DOUBLE PRECISION NOT NULL,
    automatic INTEGER NOT NULL,
    import_id TEXT,
    PRIMARY KEY (source, target)
);
CREATE INDEX links_by_target ON links (target);

-- What was forgotten on purpose, as a hash, so that no import or catch-up brings it back.
CREATE TABLE tombstones (
    workspace_id TEXT NOT NULL,
    print TEXT NOT NULL,
    time BIGINT NOT NULL,
    PRIMARY KEY (print, workspace_id)
);

CREATE TABLE off_periods (
    workspace_id TEXT NOT NULL,
    session TEXT NOT NULL,
    start BIGINT NOT NULL,
    stop BIGINT,
    -- For an exception to "off everywhere", the start of that period; else zero.
    lifts BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, session, start, lifts)
);

-- Never holds content.
CREATE TABLE changes (
    sequence BIGSERIAL PRIMARY KEY,
    time BIGINT NOT NULL,
    workspace_id TEXT NOT NULL,
    type TEXT NOT NULL,
    object_id TEXT NOT NULL,
    action TEXT NOT NULL,
    revision BIGINT NOT NULL,
    -- The session that made the change, if one did.
    session TEXT NOT NULL
);

-- Derived from the above. A shelf is an append-only list of passages with one index.
CREATE TABLE shelves (
    name TEXT PRIMARY KEY,
    number BIGINT NOT NULL UNIQUE,
    folder TEXT NOT NULL,
    size BIGINT NOT NULL,
    bytes BIGINT NOT NULL
);

CREATE TABLE passages (
    key BIGINT PRIMARY KEY,
    shelf BIGINT NOT NULL,
    serial BIGINT NOT NULL,
    reach TEXT NOT NULL,
    memory_id TEXT,
    traits BYTEA NOT NULL,
    terms BYTEA NOT NULL,
    UNIQUE (shelf, serial)
);
CREATE INDEX passages_by_memory ON passages (memory_id) WHERE memory_id IS NOT NULL;

-- == Tasks and context ==

-- A record that is only ever read whole is kept as JSON, beside the columns that find it.

CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces,
    is_open INTEGER NOT NULL,
    updated_at BIGINT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX tasks_by_workspace ON tasks (workspace_id, is_open, updated_at);

CREATE TABLE task_revisions (
    task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (task_id, revision)
);

CREATE TABLE session_states (
    session BIGINT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    task TEXT NOT NULL,
    parent TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX session_states_by_task ON session_states (task) WHERE task <> '';
CREATE INDEX session_states_by_parent ON session_states (parent) WHERE parent <> '';

-- What one turn or tool call gave a session.
CREATE TABLE receipts (
    number BIGSERIAL PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn TEXT NOT NULL,
    tool TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX receipts_by_turn ON receipts (session, turn);

-- The receipts again, by what was seen, so that a turn's cost does not grow with its session.
CREATE TABLE exposures (
    session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    object_id TEXT NOT NULL,
    -- The epoch in which it was last given whole, or -1, and the receipt that gave it.
    epoch INTEGER NOT NULL,
    receipt TEXT NOT NULL,
    PRIMARY KEY (session, object_id)
);
CREATE INDEX exposures_by_object ON exposures (object_id);

-- A fact that a session saw and that has left recall, as hashed words, to hide its echoes there.
CREATE TABLE withdrawals (
    session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    object_id TEXT NOT NULL,
    print TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (session, object_id, print)
);
CREATE INDEX withdrawals_by_object ON withdrawals (object_id);

CREATE TABLE held_inputs (
    session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    message_id TEXT NOT NULL,
    time BIGINT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (session, message_id)
);

CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    record TEXT NOT NULL
);

-- Every version of a workspace's policy and weights.
CREATE TABLE settings (
    workspace_id TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name TEXT NOT NULL,
    revision INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (workspace_id, name, revision)
);

CREATE TABLE claims (
    -- A hash of the subject and predicate.
    topic TEXT NOT NULL,
    memory_id TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (memory_id, topic)
);
CREATE INDEX claims_by_topic ON claims (topic);

-- == Erasing ==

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

-- == Distilling ==

-- One call to a model about one turn. Never holds content.
CREATE TABLE distillations (
    id TEXT PRIMARY KEY,
    session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    asked BIGINT NOT NULL UNIQUE,
    answered BIGINT NOT NULL,
    print TEXT NOT NULL,
    time BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    saved TEXT NOT NULL
);
CREATE INDEX distillations_by_time ON distillations (time);

-- == Hooks ==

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

-- == Importing ==

-- The file, as a hash, that a memory was a passage of, so that it can leave with that passage.
CREATE TABLE note_files (
    memory_id TEXT PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    file TEXT NOT NULL
);
CREATE INDEX note_files_by_file ON note_files (file);

-- == Syncing and tidying ==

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

-- The index folders that have had a commit. One that a crash kept from it has lost nothing.
CREATE TABLE built_indexes (
    folder TEXT PRIMARY KEY
);

-- == Embeddings ==

-- Characters sent to an endpoint, by UTC day.
CREATE TABLE embedding_usage (
    workspace_id TEXT NOT NULL,
    day BIGINT NOT NULL,
    chars BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, day)
);

-- The rest of this part is derived. A source is an endpoint or a local model as configured, known by a hash.
CREATE TABLE embedding_sources (
    source TEXT PRIMARY KEY,
    -- The model that last answered for it.
    fingerprint TEXT NOT NULL DEFAULT '',
    failures BIGINT NOT NULL DEFAULT 0,
    retry_at BIGINT NOT NULL DEFAULT 0,
    -- Until then, some process is working through the backlog.
    busy_until BIGINT NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT ''
);

CREATE TABLE embedding_models (
    fingerprint TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    dimensions BIGINT NOT NULL,
    -- Its vectors for our own fixed sentences, by which it is recognised and calibrated.
    probes BYTEA NOT NULL
);

-- The passages up to `serial` have a vector or are waiting. `size` vectors were ever numbered.
CREATE TABLE vector_shelves (
    shelf BIGINT NOT NULL REFERENCES shelves (number) ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    serial BIGINT NOT NULL,
    size BIGINT NOT NULL,
    PRIMARY KEY (shelf, fingerprint)
);

CREATE TABLE vectors (
    key BIGINT NOT NULL REFERENCES passages ON DELETE CASCADE ON UPDATE CASCADE,
    fingerprint TEXT NOT NULL,
    shelf BIGINT NOT NULL,
    number BIGINT NOT NULL,
    vector BYTEA NOT NULL,
    PRIMARY KEY (key, fingerprint),
    UNIQUE (shelf, fingerprint, number)
);

CREATE TABLE vector_waits (
    key BIGINT NOT NULL REFERENCES passages ON DELETE CASCADE ON UPDATE CASCADE,
    fingerprint TEXT NOT NULL,
    shelf BIGINT NOT NULL,
    serial BIGINT NOT NULL,
    failures BIGINT NOT NULL DEFAULT 0,
    retry_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (key, fingerprint),
    UNIQUE (shelf, fingerprint, serial)
);

-- An endpoint's latest answers, for the next process that asks the same.
CREATE TABLE query_vectors (
    print TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    time BIGINT NOT NULL,
    vectors BYTEA NOT NULL
);

-- == PostgreSQL ==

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
