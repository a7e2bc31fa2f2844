-- A rated game counts as not won from its start.
ALTER TABLE standings ADD COLUMN running BIGINT NOT NULL DEFAULT 0;

INSERT INTO standings (leaderboard, slug, games, wins, blunders, graded, score, running)
SELECT json(facts) ->> 'leaderboard', slug, 0, 0, 0, 0, 0, count(*)
FROM seats JOIN matches ON id = match_id JOIN users USING (slug)
WHERE running = 1 AND role != 'bot' AND json(facts) ->> 'leaderboard' IS NOT NULL
GROUP BY 1, 2
ON CONFLICT (slug, leaderboard) DO UPDATE SET running = excluded.running;

-- Every score is the lower end of Wilson's interval. The steps are those of core/intervals.py, in
-- their order, so that an old score ties with a new one to the last bit.
UPDATE standings SET score = 0;

UPDATE standings
SET score = (rate + prior / 2) / (1 + prior)
    - sqrt(prior * rate * (1 - rate) + prior * prior / 4) / (1 + prior)
FROM (
    SELECT slug, leaderboard,
        CAST(wins AS DOUBLE PRECISION) / (games + running) AS rate,
        CAST('3.8414588206941254' AS DOUBLE PRECISION) / (games + running) AS prior
    FROM standings WHERE wins > 0
) AS winners
WHERE standings.slug = winners.slug AND standings.leaderboard = winners.leaderboard;

-- How many players have a score in each 256th of the scale but the lowest, so that a rank is
-- found without counting all who are ahead.
CREATE TABLE score_bands (
    leaderboard TEXT NOT NULL,
    band INTEGER NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (leaderboard, band)
);

INSERT INTO score_bands
SELECT leaderboard, floor(score * 256), count(*) FROM standings WHERE score * 256 >= 1
GROUP BY 1, 2;

CREATE INDEX disabled_users ON users (slug) WHERE disabled = 1;

-- A rated game's next moves, stored before they are played. Until they are, nothing else may
-- change the game.
CREATE TABLE sealed_moves (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    sealed_at BIGINT NOT NULL,
    request TEXT NOT NULL
);

-- One row: when a node last found the database well, if one ever has.
CREATE TABLE heartbeat (
    beat_at BIGINT
);

INSERT INTO heartbeat VALUES (NULL);

CREATE TABLE outages (
    began BIGINT PRIMARY KEY,
    ended BIGINT NOT NULL
);

-- What an account stores is paid off at the daily rate. This is when it will all have been.
CREATE TABLE budgets (
    slug TEXT PRIMARY KEY REFERENCES users,
    paid_at BIGINT NOT NULL
);
