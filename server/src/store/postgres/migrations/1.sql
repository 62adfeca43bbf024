-- Every change is one call of a function here, so a node that freezes holds no lock.
-- Times are milliseconds. Uptime is the time less all the downtime.

CREATE TABLE rollbook.house (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    key bytea,
    standing text NOT NULL DEFAULT 'open'
        CHECK (standing IN ('open', 'restoring', 'retiring', 'retired')),
    -- A restore's mark, or the name of the retiring backup.
    detail bytea NOT NULL DEFAULT '',
    restores bigint NOT NULL DEFAULT 0,
    -- When a node was last heard from.
    seen bigint,
    down bigint NOT NULL DEFAULT 0,
    -- Makes up for a system clock that was set back.
    skew bigint NOT NULL DEFAULT 0
);
INSERT INTO rollbook.house DEFAULT VALUES;

-- One row for each lease. A node whose lease has lapsed takes a new one.
CREATE TABLE rollbook.nodes (
    epoch bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    address text NOT NULL,
    expires bigint NOT NULL,
    -- The uptime until which its players could move.
    served bigint NOT NULL,
    lapsed boolean NOT NULL DEFAULT false
);

CREATE TABLE rollbook.tables (
    code text COLLATE "C" PRIMARY KEY,
    -- An epoch, or 0 for nobody.
    owner bigint NOT NULL,
    -- The uptime at which it lost its node, until that downtime is in its record.
    stranded bigint,
    next_seq bigint NOT NULL,
    cover bytea NOT NULL,
    wake bigint,
    listing bytea,
    listed_at bigint
) WITH (fillfactor = 70);
CREATE INDEX ON rollbook.tables (owner) WHERE owner <> 0;
CREATE INDEX ON rollbook.tables (wake) WHERE wake IS NOT NULL;
CREATE INDEX ON rollbook.tables (listed_at DESC, code) WHERE listed_at IS NOT NULL;

CREATE TABLE rollbook.entries (
    code text COLLATE "C",
    seq bigint,
    record bytea NOT NULL,
    PRIMARY KEY (code, seq)
);

CREATE TABLE rollbook.chat (
    code text COLLATE "C",
    cursor bigint,
    message bytea NOT NULL,
    PRIMARY KEY (code, cursor)
);

-- Deleted tables that a node may still have in memory.
CREATE TABLE rollbook.evictions (
    epoch bigint NOT NULL REFERENCES rollbook.nodes ON DELETE CASCADE,
    code text NOT NULL
);

CREATE FUNCTION rollbook.now() RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT greatest(seen, (extract(epoch FROM clock_timestamp()) * 1000)::bigint + skew)
            FROM rollbook.house);
END $$;

-- These settings can change while nodes run.
CREATE FUNCTION rollbook.check_durable() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('fsync') = 'off' THEN
        RAISE 'it has fsync = off, so a power cut could lose moves. Turn that on';
    END IF;
    IF current_setting('synchronous_commit') = 'off'
        OR (current_setting('synchronous_commit') IN ('local', 'remote_write')
            AND current_setting('synchronous_standby_names') <> '')
    THEN
        RAISE 'it has synchronous_commit = %, so a crash could lose moves. Set that to on',
            current_setting('synchronous_commit');
    END IF;
END $$;

-- Renews the lease `mine`, or takes one if that is 0, after ending the lease `ended`. It also keeps
-- the clock, and is the one place where leases that have run out are declared lapsed.
CREATE FUNCTION rollbook.renew(
    mine bigint, ended bigint, my_address text, lease_ms bigint, gap_ms bigint, stuck_ms bigint,
    OUT held bigint, OUT now_ms bigint, OUT down_ms bigint, OUT served_ms bigint,
    OUT is_open boolean, OUT restored bigint, OUT live bigint[], OUT evicted text[]
) LANGUAGE plpgsql AS $$
DECLARE
    h rollbook.house;
    system_ms bigint;
BEGIN
    PERFORM rollbook.check_durable();
    SELECT * INTO h FROM rollbook.house FOR UPDATE;
    is_open := h.standing = 'open';
    restored := h.restores;
    IF NOT is_open THEN
        RETURN;
    END IF;

    system_ms := (extract(epoch FROM clock_timestamp()) * 1000)::bigint;
    now_ms := greatest(h.seen, system_ms + h.skew);
    down_ms := h.down;
    IF now_ms - h.seen > gap_ms OR NOT EXISTS (SELECT FROM rollbook.nodes WHERE NOT lapsed) THEN
        down_ms := down_ms + coalesce(now_ms - h.seen, 0);
    END IF;
    UPDATE rollbook.house SET seen = now_ms, down = down_ms, skew = now_ms - system_ms;

    UPDATE rollbook.nodes SET lapsed = true
        WHERE NOT lapsed AND (expires <= now_ms OR epoch = ended);
    DELETE FROM rollbook.nodes n WHERE lapsed
        AND NOT EXISTS (SELECT FROM rollbook.tables WHERE owner = n.epoch AND owner <> 0);
    IF mine = 0 THEN
        INSERT INTO rollbook.nodes (address, expires, served)
            VALUES (my_address, now_ms + lease_ms, now_ms - down_ms)
            RETURNING epoch, served INTO held, served_ms;
    ELSE
        UPDATE rollbook.nodes
            SET expires = now_ms + lease_ms, served = greatest(served, now_ms - down_ms - stuck_ms)
            WHERE epoch = mine AND NOT lapsed
            RETURNING epoch, served INTO held, served_ms;
    END IF;
    live := ARRAY(SELECT epoch FROM rollbook.nodes WHERE NOT lapsed ORDER BY epoch);
    WITH told AS (DELETE FROM rollbook.evictions WHERE epoch = mine RETURNING code)
        SELECT ARRAY(SELECT code FROM told) INTO evicted;
END $$;

-- Makes a table the lease's, unless another lease holds it. A table that is not there may be created.
CREATE FUNCTION rollbook.claim(wanted text, mine bigint, OUT granted boolean, OUT since bigint)
LANGUAGE plpgsql AS $$
DECLARE
    holder bigint;
    node rollbook.nodes;
BEGIN
    -- The row's lock waits for an append that is under way, and the new owner turns later ones down.
    SELECT owner, stranded INTO holder, since FROM rollbook.tables WHERE code = wanted FOR UPDATE;
    SELECT * INTO node FROM rollbook.nodes WHERE epoch = holder;
    granted := (holder = mine OR node.lapsed IS NOT false)
        AND EXISTS (SELECT FROM rollbook.nodes WHERE epoch = mine AND NOT lapsed);
    IF granted AND holder <> mine THEN
        since := coalesce(since, node.served);
        UPDATE rollbook.tables SET owner = mine, stranded = since WHERE code = wanted;
    END IF;
END $$;

-- Stores a group of changes, and gives the tables whose changes it turned down. A change needs a
-- live lease that holds its table, and must follow the table's last entry. A restore has epoch 0.
CREATE FUNCTION rollbook.append(
    codes text[], epochs bigint[], first_seqs bigint[], counts bigint[],
    covers bytea[], wakes bigint[], listings bytea[], listed_ats bigint[],
    entry_codes text[], entry_seqs bigint[], entry_records bytea[],
    chat_codes text[], chat_cursors bigint[], chat_messages bytea[]
) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    now_ms bigint;
    turned_down text[];
BEGIN
    PERFORM rollbook.check_durable();
    -- Before the leases are read, so that change_standing waits for us or we see what it did.
    LOCK TABLE rollbook.tables IN ROW EXCLUSIVE MODE;
    now_ms := rollbook.now();
    WITH leased AS (
        SELECT * FROM unnest(codes, epochs, first_seqs, counts, covers, wakes, listings, listed_ats)
            AS c (code, epoch, first_seq, added, cover, wake, listing, listed_at)
        WHERE epoch IN (SELECT epoch FROM rollbook.nodes WHERE NOT lapsed AND expires > now_ms)
            OR (epoch = 0 AND (SELECT standing = 'restoring' FROM rollbook.house))
    ), created AS (
        INSERT INTO rollbook.tables (code, owner, next_seq, cover, wake, listing, listed_at)
        SELECT code, epoch, added, cover, wake, listing, listed_at FROM leased
        WHERE first_seq = 0 AND cover IS NOT NULL
        ON CONFLICT DO NOTHING RETURNING code
    ), changed AS (
        UPDATE rollbook.tables t SET
            stranded = NULL,
            next_seq = t.next_seq + c.added,
            cover = coalesce(c.cover, t.cover),
            wake = CASE WHEN c.cover IS NULL THEN t.wake ELSE c.wake END,
            listing = CASE WHEN c.cover IS NULL THEN t.listing ELSE c.listing END,
            listed_at = CASE WHEN c.cover IS NULL THEN t.listed_at ELSE c.listed_at END
        FROM leased c
        WHERE t.code = c.code AND t.owner = c.epoch AND t.next_seq = coalesce(c.first_seq, t.next_seq)
        RETURNING t.code
    ), accepted AS (
        SELECT code FROM created UNION ALL SELECT code FROM changed
    ), entered AS (
        INSERT INTO rollbook.entries
        SELECT * FROM unnest(entry_codes, entry_seqs, entry_records) AS e (code, seq, record)
        WHERE (code IN (SELECT code FROM accepted)) IS TRUE
    ), said AS (
        INSERT INTO rollbook.chat
        SELECT * FROM unnest(chat_codes, chat_cursors, chat_messages) AS m (code, cursor, message)
        WHERE (code IN (SELECT code FROM accepted)) IS TRUE
        ON CONFLICT (code, cursor) DO UPDATE SET message = excluded.message
    )
    SELECT ARRAY(SELECT code FROM unnest(codes) code WHERE code NOT IN (SELECT code FROM accepted))
        INTO turned_down;
    RETURN turned_down;
END $$;

CREATE FUNCTION rollbook.delete(unwanted text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    holder bigint;
BEGIN
    DELETE FROM rollbook.tables WHERE code = unwanted RETURNING owner INTO holder;
    DELETE FROM rollbook.entries WHERE code = unwanted;
    DELETE FROM rollbook.chat WHERE code = unwanted;
    INSERT INTO rollbook.evictions
        SELECT epoch, unwanted FROM rollbook.nodes WHERE epoch = holder AND NOT lapsed;
    RETURN holder IS NOT NULL;
END $$;

-- Ends every lease, once the appends under way are done.
CREATE FUNCTION rollbook.change_standing(was text, was_detail bytea, becomes text, new_detail bytea)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM rollbook.house WHERE standing = was AND detail = was_detail FOR UPDATE;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    IF becomes = 'restoring'
        AND EXISTS (SELECT FROM rollbook.nodes WHERE NOT lapsed AND expires > rollbook.now())
    THEN
        RAISE 'a node is running on it. Stop the nodes first';
    END IF;
    LOCK TABLE rollbook.tables IN EXCLUSIVE MODE;
    UPDATE rollbook.house SET standing = becomes, detail = new_detail;
    UPDATE rollbook.nodes SET lapsed = true;
    RETURN true;
END $$;
