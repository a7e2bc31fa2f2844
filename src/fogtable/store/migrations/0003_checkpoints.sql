-- Secret too: a long game as it stood every few hundred versions, so that a replay can start there.
CREATE TABLE match_checkpoints (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    version BIGINT NOT NULL,
    facts TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (match_id, version)
);
