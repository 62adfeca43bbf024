-- Rooms. No node owns one: a change is stored only if the log still ends where its node thought.

CREATE TABLE rollbook.rooms (
    code text COLLATE "C" PRIMARY KEY,
    entries bigint NOT NULL,
    -- The hash of the last entry.
    head bytea NOT NULL
) WITH (fillfactor = 70);

CREATE TABLE rollbook.room_entries (
    code text COLLATE "C" REFERENCES rollbook.rooms ON DELETE CASCADE,
    seq bigint,
    record bytea NOT NULL,
    PRIMARY KEY (code, seq)
);

CREATE TABLE rollbook.room_settings (
    code text COLLATE "C" REFERENCES rollbook.rooms ON DELETE CASCADE,
    slot bigint,
    setting bytea NOT NULL,
    PRIMARY KEY (code, slot)
);

-- Says whether the change was stored, and gives NULL if the house has retired. `old_head` is NULL
-- for a new room, and `new_head` for a change of settings alone.
CREATE FUNCTION rollbook.change_room(
    room text, old_head bytea, new_head bytea, seqs bigint[], records bytea[],
    slots bigint[], settings bytea[]
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM rollbook.check_durable();
    -- Before the standing is read, so that change_standing waits for us or we see what it did.
    LOCK TABLE rollbook.tables IN ROW EXCLUSIVE MODE;
    IF (SELECT standing NOT IN ('open', 'restoring') FROM rollbook.house) THEN
        RETURN NULL;
    END IF;
    IF old_head IS NULL THEN
        INSERT INTO rollbook.rooms VALUES (room, cardinality(seqs), new_head) ON CONFLICT DO NOTHING;
    ELSE
        UPDATE rollbook.rooms
            SET entries = entries + cardinality(seqs), head = coalesce(new_head, head)
            WHERE code = room AND head = old_head;
    END IF;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    INSERT INTO rollbook.room_entries SELECT room, e.* FROM unnest(seqs, records) e;
    INSERT INTO rollbook.room_settings SELECT room, s.* FROM unnest(slots, settings) s
        ON CONFLICT (code, slot) DO UPDATE SET setting = excluded.setting;
    RETURN true;
END $$;
