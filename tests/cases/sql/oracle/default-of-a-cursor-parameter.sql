-- dialect: oracle
-- edge: public.l.amt -> public.t.tot
-- edge: public.o.id -> public.t.id
-- filter: public.o.id, public.l.oid, public.cfg.lo, public.l.amt -> public.t

CREATE TABLE o (id number); CREATE TABLE l (oid number, amt number); CREATE TABLE t (id number, tot number); CREATE TABLE cfg (lo number);
CREATE PROCEDURE p IS
 v_lo number; tot number;
 CURSOR c (p_id number, p_lo number DEFAULT v_lo) IS SELECT amt FROM l WHERE oid = p_id AND amt > p_lo;
BEGIN
 SELECT max(lo) INTO v_lo FROM cfg;
 FOR h IN (SELECT id FROM o) LOOP tot := 0;
  FOR r IN c(h.id) LOOP tot := tot + r.amt; END LOOP;
  INSERT INTO t VALUES (h.id, tot);
 END LOOP;
END;
/
