-- One schema serves SQLite and PostgreSQL. Times are microseconds since 1970.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE users (
    slug TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    disabled INTEGER NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE tokens (
    digest TEXT PRIMARY KEY,
    slug TEXT NOT NULL REFERENCES users
);

CREATE TABLE spent_form_tokens (
    nonce TEXT PRIMARY KEY,
    created_at BIGINT NOT NULL
);

-- What anyone may know of a game. `facts` has it all, and the other columns serve searches.
CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    version BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    finished_at BIGINT,
    due_at BIGINT,
    demo_slot INTEGER,
    facts TEXT NOT NULL
);
CREATE INDEX matches_by_age ON matches (created_at, id);
CREATE INDEX matches_by_kind ON matches (kind, created_at, id);
CREATE INDEX matches_by_status ON matches (status, created_at, id);
CREATE INDEX matches_by_kind_and_status ON matches (kind, status, created_at, id);
CREATE INDEX matches_by_finish ON matches (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX matches_due ON matches (due_at) WHERE due_at IS NOT NULL;
CREATE UNIQUE INDEX running_demos ON matches (kind, demo_slot)
    WHERE demo_slot IS NOT NULL AND finished_at IS NULL;
CREATE INDEX finished_demos ON matches (finished_at)
    WHERE demo_slot IS NOT NULL AND finished_at IS NOT NULL;

CREATE TABLE seats (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    slug TEXT NOT NULL REFERENCES users,
    created_at BIGINT NOT NULL,
    running INTEGER NOT NULL,
    PRIMARY KEY (match_id, slug)
);
CREATE INDEX seats_by_user ON seats (slug, created_at, match_id);
CREATE INDEX running_seats ON seats (slug) WHERE running = 1;

-- Secret until the game is over.
CREATE TABLE match_secrets (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    seed TEXT NOT NULL,
    state TEXT NOT NULL
);

-- Secret too: a move holds its events before any viewer's filter.
CREATE TABLE match_log (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    version BIGINT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (match_id, version)
);

-- An idempotency key's first answer is the game at `version`, which the log can rebuild.
CREATE TABLE receipts (
    key_digest TEXT PRIMARY KEY,
    body_digest TEXT NOT NULL,
    match_id TEXT NOT NULL,
    version BIGINT NOT NULL,
    changed INTEGER NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX receipts_by_age ON receipts (created_at);

CREATE TABLE standings (
    leaderboard TEXT NOT NULL,
    slug TEXT NOT NULL REFERENCES users,
    games BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    blunders BIGINT NOT NULL,
    graded BIGINT NOT NULL,
    mu DOUBLE PRECISION,
    sigma DOUBLE PRECISION,
    score DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (slug, leaderboard)
);
CREATE INDEX standings_by_score ON standings (leaderboard, score, slug);

-- Rated games whose result is counted and whose blunders are not yet.
CREATE TABLE ungraded_games (
    match_id TEXT PRIMARY KEY REFERENCES matches,
    leaderboard TEXT NOT NULL,
    slug TEXT NOT NULL
);
