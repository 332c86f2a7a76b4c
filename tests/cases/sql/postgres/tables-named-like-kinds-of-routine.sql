-- RULE and TASK are no reserved words, and the two actions of a foreign key are no UPDATE … SET.
-- The last semicolon but one is missing.
-- dialect: postgres
-- edge: public.rule.id -> public.task.id
-- edge: public.task.id -> public.package.id
CREATE TABLE rule (id integer, parent integer);
ALTER TABLE ONLY rule ADD CONSTRAINT up FOREIGN KEY (parent) REFERENCES rule(id)
    ON UPDATE RESTRICT ON DELETE SET NULL;
CREATE TABLE task AS SELECT id FROM rule;
CREATE TABLE package AS SELECT id FROM task
CREATE SCHEMA archive;
