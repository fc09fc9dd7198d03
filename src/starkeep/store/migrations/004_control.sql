ALTER TABLE off_periods RENAME TO workspace_off_periods;
CREATE TABLE off_periods (
    workspace_id TEXT NOT NULL,
    session TEXT NOT NULL,
    start BIGINT NOT NULL,
    stop BIGINT,
    -- For an exception to "off everywhere", the start of that period; else zero.
    lifts BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, session, start, lifts)
);
INSERT INTO off_periods SELECT workspace_id, '', start, stop, 0 FROM workspace_off_periods;
DROP TABLE workspace_off_periods;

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
