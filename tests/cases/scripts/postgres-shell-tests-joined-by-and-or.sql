-- Each call decides the tests, so a source reaches only the target that it is called with.
-- edge: eu.orders.id -> dw.eu_orders.id
-- edge: us.orders.id -> dw.us_orders.id
-- file: load.sh
load() {
  if [ "$1" = eu ] && [ "$2" = full ]; then from=eu.orders
  elif [ "$1" = us ] || [ "$1" = ca ]; then from=us.orders
  fi
  psql -c "INSERT INTO dw.$1_orders (id) SELECT id FROM $from"
}
load eu full
load us full
