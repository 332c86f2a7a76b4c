-- dialect: tsql
-- edge: dbo.seat.id -> dbo.seat_log.seat
-- edge: dbo.seat.hall -> dbo.seat_log.moved
-- filter: dbo.seat.price, dbo.seat.class -> dbo.seat_log

CREATE TABLE seat (id int, price money, class int, hall int, note text)
GO
CREATE TRIGGER seat_changed ON seat AFTER UPDATE AS
IF NOT (UPDATE(Price) OR UPDATE ([class])) RETURN
INSERT seat_log (seat, moved) SELECT i.id, CASE WHEN UPDATE(hall) THEN 1 ELSE 0 END FROM inserted i
