-- dialect: teradata
-- edge: db.stage.amount -> db.kept.amount
-- edge: db.stage.amount -> db.undone.amount
-- filter: db.stage.qty -> db.undone

INSERT INTO db.kept (amount) SEL amount FROM db.stage;
BT;
INSERT INTO db.undone (amount) SEL amount FROM db.stage;
ROLLBACK WHERE EXISTS (SEL 1 FROM db.stage WHERE qty < 0);
ET;
