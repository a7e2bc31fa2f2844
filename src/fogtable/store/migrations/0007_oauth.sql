-- The hosts that have registered for OAuth. One that is not used expires.
CREATE TABLE oauth_clients (
    id TEXT PRIMARY KEY,
    metadata TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX oauth_clients_by_expiry ON oauth_clients (expires_at);

-- One row for each consent, however often it is refreshed. Every secret is a digest.
CREATE TABLE oauth_grants (
    family TEXT PRIMARY KEY,
    client_id TEXT NOT NULL,
    slug TEXT NOT NULL REFERENCES users,
    -- What may be exchanged next: the code while there is a `request`, and then a refresh token.
    once TEXT NOT NULL,
    request TEXT,
    expires_at BIGINT NOT NULL,
    -- What was exchanged last, when, and for which access token.
    spent TEXT,
    spent_at BIGINT,
    access TEXT UNIQUE
);
CREATE INDEX oauth_grants_by_expiry ON oauth_grants (expires_at);
