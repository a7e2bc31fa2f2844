-- Finished games that wait for their review. SQL cannot tell which board a game was played on, so
-- a node counts those of earlier releases as it starts: each one whose `host` is null.
CREATE TABLE unreviewed_games (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    host TEXT,
    finished_at BIGINT NOT NULL,
    -- Whether a standing still lacks the game's blunders.
    owes_blunders INTEGER NOT NULL
);

INSERT INTO unreviewed_games
SELECT id, NULL, finished_at, (SELECT count(*) FROM ungraded_games WHERE match_id = id)
FROM matches
WHERE finished_at IS NOT NULL
    AND json_array_length(json(facts) -> 'seats') = CAST(json(facts) ->> 'size' AS INTEGER);

CREATE INDEX review_queues ON unreviewed_games (host, finished_at DESC);

DROP TABLE ungraded_games;

-- How a game went for one seat. `cause` is null until the review, and `mistakes` stays null unless
-- a grader had moves to look at.
CREATE TABLE results (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    slug TEXT NOT NULL,
    rated INTEGER NOT NULL,
    board TEXT NOT NULL,
    kind TEXT NOT NULL,
    finished_at BIGINT NOT NULL,
    moves BIGINT NOT NULL,
    won INTEGER NOT NULL,
    cause TEXT,
    blunders BIGINT NOT NULL DEFAULT 0,
    graded BIGINT NOT NULL DEFAULT 0,
    mistakes TEXT,
    PRIMARY KEY (match_id, seat)
);
-- It holds all that a plot reads.
CREATE INDEX results_by_board
    ON results (slug, board, finished_at, match_id, won, cause, blunders, graded);
CREATE INDEX waiting_results ON results (slug, finished_at) WHERE cause IS NULL;
CREATE INDEX graded_results ON results (slug, rated, finished_at) WHERE mistakes IS NOT NULL;

-- A player's running totals on one board or table. They outlast the demos that are deleted.
CREATE TABLE tallies (
    slug TEXT NOT NULL,
    board TEXT NOT NULL,
    rated INTEGER NOT NULL,
    terms TEXT NOT NULL,
    played_at BIGINT NOT NULL,
    games BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    blunders BIGINT NOT NULL DEFAULT 0,
    graded BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (slug, board)
);
CREATE INDEX tallies_by_age ON tallies (slug, rated, played_at);
