-- dialect: oracle
-- problem: partial get_line runs or moves
-- problem: partial put_line runs or moves
CREATE PROCEDURE dw.exchange IS
  inbox utl_file.file_type := utl_file.fopen('IN_DIR', 'notes.txt', 'r');
  outbox utl_file.file_type := utl_file.fopen('OUT_DIR', 'orders.txt', 'w');
  line VARCHAR2(200);
BEGIN
  utl_file.get_line(inbox, line);
  INSERT INTO dw.notes (text) VALUES (line);
  utl_file.put_line(outbox, 'A heading moves no data');
  FOR r IN (SELECT id FROM src.orders) LOOP
    utl_file.put_line(outbox, r.id);
  END LOOP;
END;
/
