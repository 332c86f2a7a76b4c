-- Old rows move to an archive in chunks, by a list of their keys.
-- dialect: mysql
-- rows event: (1, 1, 'a', 0), (2, 2, 'b', 1), (3, 3, 'c', 0), (4, 9, 'd', 0)
-- rows policy: ('event', 5), ('other', 1)
CREATE TABLE event (id int PRIMARY KEY, day int, body varchar(9), on_hold int);
CREATE TABLE event_archive LIKE event;
CREATE TABLE policy (name varchar(9), keep_from int);
DELIMITER //
CREATE PROCEDURE archive(IN tab varchar(30))
BEGIN
  SELECT keep_from INTO @cut FROM policy WHERE name = tab LIMIT 1;
  chunk: LOOP
    SET @ids = NULL;
    SELECT GROUP_CONCAT(id) INTO @ids FROM (SELECT id FROM event WHERE day < @cut AND NOT on_hold ORDER BY id LIMIT 2) k;
    IF @ids IS NULL THEN LEAVE chunk; END IF;
    EXECUTE IMMEDIATE CONCAT('INSERT IGNORE INTO ', tab, '_archive SELECT * FROM ', tab, ' WHERE id IN (', @ids, ')');
    EXECUTE IMMEDIATE CONCAT_WS(' ', 'DELETE FROM', tab, 'WHERE id IN (', @ids, ')');
  END LOOP chunk;
END//
DELIMITER ;
-- run
CALL archive('event');
