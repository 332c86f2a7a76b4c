-- An entity-attribute-value table becomes a flat one, made with declared and selected columns.
-- dialect: mysql
-- rows entity: (1, 'p1', 'a,b'), (2, 'p2', 'b')
-- rows attribute: (1, 'colour'), (2, 'size')
-- rows val: (1, 1, 'red'), (1, 2, 'L'), (2, 1, 'blue')
-- rows tag: ('a', 'New'), ('b', 'Sale')
CREATE TABLE entity (id int, sku varchar(9), tags varchar(9));
CREATE TABLE attribute (id int, code varchar(9));
CREATE TABLE val (entity_id int, attribute_id int, v varchar(9));
CREATE TABLE tag (code varchar(9), label varchar(9));
CREATE TABLE export (sku varchar(9), loaded int, colour varchar(9), size varchar(9), labels text);
-- run
CREATE TEMPORARY TABLE flat (loaded int DEFAULT 1, sku varchar(9), KEY (sku)) ENGINE=MyISAM SELECT e.sku, MAX(IF(a.code = 'colour', v, NULL)) colour, MAX(CASE a.code WHEN 'size' THEN v END) 'size', (SELECT GROUP_CONCAT(label ORDER BY label SEPARATOR '|') FROM tag WHERE FIND_IN_SET(tag.code, e.tags)) labels FROM entity e JOIN (val, attribute a) ON (val.entity_id = e.id AND a.id = val.attribute_id) GROUP BY e.sku, e.tags;
INSERT INTO export SELECT sku, loaded, colour, size, labels FROM flat;
