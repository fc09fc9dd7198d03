-- Times are microseconds since 1970, UTC. Lists are JSON text. Flags are 0 or 1.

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
    start BIGINT NOT NULL,
    stop BIGINT,
    PRIMARY KEY (workspace_id, start)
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

-- The rest is derived from the above. A shelf is an append-only list of passages with one index.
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
