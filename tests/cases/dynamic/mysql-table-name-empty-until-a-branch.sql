-- The name is empty until a branch sets it. The texts without it never run, so no alias or keyword
-- becomes a table. An empty suffix, though, leaves a text that does run.
-- dialect: mysql
-- edge: s.full_queue.id -> d.batch.id
-- edge: s.daily_queue.id -> d.batch.id
-- edge: s.full_queue.due -> d.dates.due
-- edge: s.daily_queue.due -> d.dates.due
-- edge: s.sales.net -> d.totals.net
-- edge: s.sales_old.net -> d.totals.net
DELIMITER $$
CREATE PROCEDURE d.fill(IN kind varchar(10))
BEGIN
    SET @queue = '';
    IF kind = 'full' THEN SET @queue = 's.full_queue'; END IF;
    IF kind = 'daily' THEN SET @queue = 's.daily_queue'; END IF;
    SET @text = CONCAT('INSERT INTO d.batch (id) SELECT id FROM ', @queue, ' q');
    PREPARE s FROM @text;
    EXECUTE s;
    SET @text = CONCAT('INSERT INTO d.dates (due) SELECT due FROM ', @queue);
    PREPARE s FROM @text;
    EXECUTE s;

    SET @suffix = '';
    IF kind = 'old' THEN SET @suffix = '_old'; END IF;
    SET @text = CONCAT('INSERT INTO d.totals (net) SELECT net FROM s.sales', @suffix, ' x');
    PREPARE s FROM @text;
    EXECUTE s;
END$$
DELIMITER;
