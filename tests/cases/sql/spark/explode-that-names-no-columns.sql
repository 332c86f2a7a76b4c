-- dialect: spark
-- schema: s
-- edge: s.hits.id -> s.by_view.id
-- edge: s.hits.tags -> s.by_view.key
-- edge: s.hits.tags -> s.by_view.value
-- edge: s.hits.tags -> s.by_list.key
-- edge: s.hits.pages -> s.pages.page
-- edge: s.known.tags -> s.of_map.key
-- edge: s.known.tags -> s.of_map.value
-- edge: s.known.pages -> s.of_array.pos
-- edge: s.known.pages -> s.of_array.col
-- edge: s.hits.path -> s.of_split.col
-- edge: s.hits.tags -> s.unsure.col
-- edge: s.hits.value -> s.named.value
-- edge: s.hits.pages -> s.named.page
-- edge: s.hits.value -> s.beside.value
-- edge: s.hits.path -> s.beside.col
-- filter: s.hits.pages -> s.named
-- filter: s.hits.path -> s.beside
-- filter: s.hits.tags -> s.by_view
-- filter: s.hits.tags -> s.by_list
-- filter: s.hits.pages -> s.pages
-- filter: s.known.tags -> s.of_map
-- filter: s.known.pages -> s.of_array
-- filter: s.hits.path -> s.of_split
-- filter: s.hits.tags -> s.unsure
-- problem: partial whether a map or an array is exploded

CREATE TABLE known (tags MAP<STRING, INT>, pages ARRAY<STRING>);
CREATE TABLE by_view AS SELECT id, key, value FROM hits LATERAL VIEW explode(tags) tag;
CREATE TABLE by_list AS SELECT key FROM (SELECT *, explode(tags) FROM hits);
CREATE TABLE pages AS SELECT col AS page FROM (SELECT explode_outer(pages) FROM hits);
CREATE TABLE of_map AS SELECT explode(tags) FROM known;
CREATE TABLE of_array AS SELECT posexplode(pages) FROM known;
CREATE TABLE of_split AS SELECT explode(split(path, '/')) FROM hits;
CREATE TABLE named AS SELECT value, page FROM hits LATERAL VIEW explode(pages) p AS page;
CREATE TABLE beside AS SELECT value, explode(split(path, '/')) FROM hits;
CREATE TABLE unsure AS SELECT explode(tags) FROM hits;
