-- Results are listed by when they ended. A table that closed before it filled has none.
ALTER TABLE matches ADD COLUMN unplayed INTEGER NOT NULL DEFAULT 0;

UPDATE matches SET unplayed = 1 WHERE status = 'ended'
    AND json_array_length(json(facts) -> 'seats') < CAST(json(facts) ->> 'size' AS INTEGER);

DROP INDEX matches_by_finish;
CREATE INDEX listed_results ON matches (bots_only, finished_at, id)
    WHERE finished_at IS NOT NULL AND unplayed = 0;
CREATE INDEX listed_results_by_kind ON matches (kind, bots_only, finished_at, id)
    WHERE finished_at IS NOT NULL AND unplayed = 0;
