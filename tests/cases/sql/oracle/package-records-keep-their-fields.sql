-- dialect: oracle
-- schema: s
-- edge: s.src.a -> s.by_name.x
-- edge: s.src.b -> s.by_name.y
-- edge: s.src.a -> s.by_place.x
-- edge: s.src.b -> s.by_place.y
-- edge: s.src.a -> s.of_list.x
-- edge: s.src.b -> s.of_list.y
-- edge: s.src.a -> s.of_cursor.x
-- edge: s.src.b -> s.of_cursor.y
-- edge: s.src.b -> s.of_star.x
-- edge: s.src.a -> s.outside.x
-- edge: s.src.b -> s.outside.y

-- file: tables.sql
CREATE TABLE src (a NUMBER, b NUMBER);
CREATE TABLE by_place (x NUMBER, y NUMBER);
-- file: state.pks
CREATE PACKAGE state IS
  TYPE pair IS RECORD (x NUMBER, y NUMBER);
  TYPE pairs IS TABLE OF pair;
  CURSOR listed IS SELECT a, b FROM src;
  CURSOR starred IS SELECT * FROM src;
  whole pair;
  parts pair;
  given pair;
  many pairs;
  fetched listed%ROWTYPE;
  everything starred%ROWTYPE;
END;
/
-- file: state.pkb
CREATE PACKAGE BODY state IS
  PROCEDURE fill IS BEGIN
    SELECT a, b INTO whole FROM src;
    SELECT b, a INTO parts.y, parts.x FROM src;
    SELECT a, b BULK COLLECT INTO many FROM src;
    OPEN listed; FETCH listed INTO fetched;
    OPEN starred; FETCH starred INTO everything;
  END;
  PROCEDURE store IS BEGIN
    INSERT INTO by_name (x, y) VALUES (whole.x, whole.y);
    INSERT INTO by_place VALUES parts;
    INSERT INTO of_list (x, y) VALUES (many(1).x, many(1).y);
    INSERT INTO of_cursor (x, y) VALUES (fetched.a, fetched.b);
    INSERT INTO of_star (x) VALUES (everything.b);
  END;
END;
/
-- file: outside.sql
CREATE PROCEDURE give IS BEGIN SELECT a, b INTO state.given FROM src; END;
/
CREATE PROCEDURE take IS BEGIN INSERT INTO outside (x, y) VALUES (state.given.x, state.given.y); END;
/
