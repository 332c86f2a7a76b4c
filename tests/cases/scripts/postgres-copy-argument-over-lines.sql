-- In the argument of psql -c, \copy goes on past the end of its line.
-- access: export.sh read dw.sales
-- file: export.sh
psql "$DB" -c "\COPY (
    SELECT amount FROM dw.sales
    WHERE paid
) TO STDOUT CSV HEADER;" > sales.csv
