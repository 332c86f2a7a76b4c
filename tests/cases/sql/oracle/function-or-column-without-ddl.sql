-- dialect: oracle
-- schema: s
-- edge: s.stage.id -> s.sales.id
-- edge: s.stage.archive -> s.sales.archive
-- edge: s.stage.load_day, s.calendar.day -> s.sales.day
-- problem: partial load_day may be a column or a function

CREATE FUNCTION load_day RETURN DATE IS v DATE; BEGIN SELECT max(day) INTO v FROM calendar; RETURN v; END;
/
CREATE PROCEDURE archive IS BEGIN NULL; END;
/
INSERT INTO sales (id, archive, day) SELECT id, archive, load_day FROM stage;
