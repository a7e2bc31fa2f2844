-- A player is ranked from their 30th game. `ranked` has no default, so that a process of an
-- earlier release, which does not know that it is outdated, can no longer save a standing.
ALTER TABLE standings RENAME TO old_standings;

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
    running BIGINT NOT NULL,
    ranked INTEGER NOT NULL,
    PRIMARY KEY (slug, leaderboard)
);

INSERT INTO standings
SELECT leaderboard, slug, games, wins, blunders, graded, mu, sigma, 0, 0,
    CASE WHEN games >= 30 THEN 1 ELSE 0 END
FROM old_standings;

DROP TABLE old_standings;

-- Such processes have left running games, scores and bands wrong, so all are worked out afresh.
INSERT INTO standings
SELECT json(facts) ->> 'leaderboard', slug, 0, 0, 0, 0,
    CAST(NULL AS DOUBLE PRECISION), CAST(NULL AS DOUBLE PRECISION), 0, count(*), 0
FROM seats JOIN matches ON id = match_id JOIN users USING (slug)
WHERE running = 1 AND role != 'bot' AND json(facts) ->> 'leaderboard' IS NOT NULL
GROUP BY 1, 2
ON CONFLICT (slug, leaderboard) DO UPDATE SET running = excluded.running;

-- The steps are those of core/intervals.py, in their order, so that scores tie to the last bit.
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

CREATE INDEX standings_by_score ON standings (leaderboard, ranked, score, slug);

DELETE FROM score_bands;

INSERT INTO score_bands
SELECT leaderboard, floor(score * 256), count(*) FROM standings
WHERE ranked = 1 AND score * 256 >= 1
GROUP BY 1, 2;

-- Nor did they keep up what a player's lists filter by.
UPDATE seats
SET kind = matches.kind, status = matches.status, bots_only = matches.bots_only,
    won = CASE slug
        WHEN json(facts) -> 'seats' -> (CAST(json(facts) -> 'outcome' ->> 'winner' AS INTEGER) - 1)
            ->> 'slug'
        THEN 1 ELSE 0 END
FROM matches WHERE id = match_id AND seats.status IS DISTINCT FROM matches.status;
