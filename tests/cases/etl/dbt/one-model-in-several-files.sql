-- Files of one name are variants of a model, of which dbt takes the one that is enabled.
-- dialect: postgres
-- edge: new_shop.orders.amount -> public.orders.total
-- edge: public.orders.total -> public.revenue.total
-- edge: first.people.name -> public.people.name
-- problem: failed the model people is also in models/a/people.sql
-- file: dbt_project.yml
name: shop
vars:
  loader: new
models:
  shop:
    retired:
      +enabled: false
-- file: models/a/orders.sql
{{ config(enabled = var('loader') == 'old') }}
select price as total from old_shop.orders
-- file: models/b/orders.sql
{% if var('loader') == 'new' %}
select amount as total from new_shop.orders
{% else %} {{ config(enabled=false) }} {% endif %}
-- file: models/retired/orders.sql
select cost as total from oldest_shop.orders
-- file: models/revenue.sql
select sum(total) as total from {{ ref('orders') }}
-- file: models/a/people.sql
select name from first.people
-- file: models/b/people.sql
select name from second.people
