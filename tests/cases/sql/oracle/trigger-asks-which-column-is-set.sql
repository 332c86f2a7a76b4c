-- dialect: oracle
-- schema: s
-- edge: s.seat.id -> s.seat_log.seat
-- filter: s.seat.price -> s.seat_log

CREATE TABLE seat (id NUMBER, price NUMBER);
CREATE TRIGGER seat_changed AFTER INSERT OR UPDATE ON seat FOR EACH ROW
BEGIN
  IF INSERTING OR UPDATING('PRICE') THEN
    INSERT INTO seat_log (seat) VALUES (:NEW.id);
  END IF;
END;
/
