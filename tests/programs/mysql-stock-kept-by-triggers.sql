-- Triggers price each line, and keep the stock and the order's total.
-- dialect: mysql
-- rows product: (1, 10, 50, 45), (2, 20, 5, 1)
-- rows head: (1, 0, 10), (2, 0, 0)
-- rows basket: (1, 1, 7), (2, 2, 1)
CREATE TABLE product (id int, price int, stock int, reorder_at int);
CREATE TABLE head (id int, total int, discount int);
CREATE TABLE basket (head_id int, product_id int, qty int);
CREATE TABLE line (head_id int, product_id int, qty int, amount int);
CREATE TABLE reorder (product_id int, missing int);
DELIMITER //
CREATE TRIGGER line_bi BEFORE INSERT ON line FOR EACH ROW
  SET NEW.amount = NEW.qty * (SELECT price FROM product WHERE id = NEW.product_id)//
CREATE TRIGGER line_bi2 BEFORE INSERT ON line FOR EACH ROW FOLLOWS line_bi
  SET NEW.amount = NEW.amount - (SELECT discount FROM head WHERE id = NEW.head_id)//
CREATE TRIGGER line_ai AFTER INSERT ON line FOR EACH ROW BEGIN
  UPDATE product SET stock = stock - NEW.qty WHERE id = NEW.product_id;
  UPDATE head SET total = total + NEW.amount WHERE id = NEW.head_id;
END//
CREATE TRIGGER product_au AFTER UPDATE ON product FOR EACH ROW
  IF NEW.stock < NEW.reorder_at AND OLD.stock >= OLD.reorder_at THEN
    INSERT INTO reorder SET product_id = NEW.id, missing = NEW.reorder_at - NEW.stock;
  END IF//
DELIMITER ;
-- run
INSERT INTO line (head_id, product_id, qty) SELECT * FROM basket;
