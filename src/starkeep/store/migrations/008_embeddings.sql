ALTER TABLE memories ADD COLUMN embed INTEGER NOT NULL DEFAULT 1;
CREATE INDEX memories_not_embedded ON memories (id) WHERE embed = 0;

-- Characters sent to an endpoint, by UTC day.
CREATE TABLE embedding_usage (
    workspace_id TEXT NOT NULL,
    day BIGINT NOT NULL,
    chars BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, day)
);

-- The rest is derived. A source is an endpoint or a local model as configured, known by a hash.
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
