-- A list of games merges one index range for each status, with visitors and without. A player's
-- lists read `seats` alone, so it repeats what they filter by.
DROP INDEX matches_by_age;
DROP INDEX matches_by_kind;
DROP INDEX matches_by_status;
DROP INDEX matches_by_kind_and_status;
DROP INDEX seats_by_user;

ALTER TABLE matches ADD COLUMN bots_only INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN kind TEXT;
ALTER TABLE seats ADD COLUMN status TEXT;
ALTER TABLE seats ADD COLUMN bots_only INTEGER;
ALTER TABLE seats ADD COLUMN won INTEGER;

UPDATE matches SET bots_only = 1 WHERE id IN (
    SELECT match_id FROM seats JOIN users USING (slug)
    GROUP BY match_id HAVING count(*) FILTER (WHERE role != 'bot') = 0
);

UPDATE seats
SET kind = matches.kind, status = matches.status, bots_only = matches.bots_only,
    won = CASE slug
        WHEN json(facts) -> 'seats' -> (CAST(json(facts) -> 'outcome' ->> 'winner' AS INTEGER) - 1)
            ->> 'slug'
        THEN 1 ELSE 0 END
FROM matches WHERE id = match_id;

CREATE INDEX listed_matches ON matches (status, bots_only, created_at, id);
CREATE INDEX listed_matches_by_kind ON matches (kind, status, bots_only, created_at, id);
CREATE INDEX listed_seats ON seats (slug, status, bots_only, created_at, match_id);
CREATE INDEX listed_seats_by_kind ON seats (slug, kind, status, bots_only, created_at, match_id);
CREATE INDEX listed_wins ON seats (slug, bots_only, created_at, match_id) WHERE won = 1;
CREATE INDEX listed_wins_by_kind ON seats (slug, kind, bots_only, created_at, match_id)
    WHERE won = 1;

-- Folded names are UTF-8 bytes, which both databases order alike in every locale. SQL cannot fold
-- every script, so a node fills these in as it starts, for each user whose `folded` is null.
ALTER TABLE users ADD COLUMN folded BYTEA;
CREATE INDEX namesakes ON users (folded, slug);

-- Every ending of each folded name.
CREATE TABLE name_tails (
    shortest INTEGER NOT NULL,
    tail BYTEA NOT NULL,
    slug TEXT NOT NULL REFERENCES users,
    PRIMARY KEY (shortest, tail, slug)
);
