-- dialect: postgres
-- edge: src.usual.net -> public.sales.net
-- problem: partial ${chosen} has no value

SET search_path = elsewhere;
RESET search_path;

\if :{?given}
\else
  \set given usual
\endif
INSERT INTO sales (net) SELECT net FROM src.:given;

\if :full
  \set chosen everything
\else
  \set chosen changes
\endif
INSERT INTO sales (tax) SELECT tax FROM src.:chosen;
