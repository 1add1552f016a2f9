-- Keeps each read from walking through the whole history.

DROP INDEX requests_decided_by_the_person;
CREATE INDEX requests_decided_by_the_person ON requests (signature, decided_at) WHERE decided_by ->> 'kind' = 'person';
CREATE INDEX requests_that_no_rule_settled ON requests (project, subject_kind)
    WHERE decided_by ->> 'kind' != 'rule' OR decided_by ->> 'detail' = 'repeat';
CREATE INDEX requests_undelivered ON requests (state, delivered_at)
    WHERE state IN ('approved', 'rejected') AND delivered_at IS NULL
        AND (state = 'approved' OR body ->> 'reply_to' IS NOT NULL);
CREATE INDEX requests_by_decision_time ON requests (decided_at) WHERE decided_at IS NOT NULL;

CREATE INDEX history_by_time ON history (at);
CREATE INDEX history_listed_by_event ON history (event) WHERE summary IS NOT NULL;

CREATE INDEX sessions_by_agent ON sessions (agent, last_seen_at);

-- A word of one or two characters is found through the trigrams that start with it. Padding gives the last two
-- characters of a text theirs.
CREATE VIRTUAL TABLE history_trigrams USING fts5vocab(history_search, instance);
UPDATE history_search SET text = text || char(10, 10);
