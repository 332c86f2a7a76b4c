-- dialect: snowflake
-- edge: public.s.a, public.cfg.f -> public.t.x
-- filter: public.s.d, public.cfg.lo -> public.t

CREATE TABLE s (a int, d int); CREATE TABLE t (x int); CREATE TABLE cfg (lo int, f int);
SET (lo, f) = (SELECT min(lo), max(f) FROM cfg);
SET src = 's';
INSERT OVERWRITE INTO t SELECT a * GETVARIABLE('F') FROM IDENTIFIER($src) WHERE d >= $lo;
