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
