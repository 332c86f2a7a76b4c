-- Each seller's commission comes from a cursor over tiers inside a cursor over sellers.
-- dialect: mysql
-- rows seller: (1, 'A', 150), (2, 'B', 80)
-- rows tier: ('A', 0, 1), ('A', 100, 5), ('B', 0, 2)
CREATE TABLE seller (id int, plan varchar(9), sold int);
CREATE TABLE tier (plan varchar(9), above int, percent int);
CREATE TABLE commission (seller_id int, amount int);
DELIMITER //
CREATE PROCEDURE pay()
BEGIN
  DECLARE v_id, v_sold, v_pay int; DECLARE v_plan varchar(9);
  DECLARE sellers CURSOR FOR SELECT * FROM seller;
  DECLARE EXIT HANDLER FOR SQLSTATE '02000' BEGIN END;
  OPEN sellers;
  LOOP
    FETCH NEXT FROM sellers INTO v_id, v_plan, v_sold;
    SET v_pay = 0;
    BEGIN
      DECLARE v_above, v_percent int;
      DECLARE tiers CURSOR FOR SELECT above, percent FROM tier WHERE plan = v_plan AND above < v_sold ORDER BY above DESC;
      DECLARE EXIT HANDLER FOR NOT FOUND CLOSE tiers;
      OPEN tiers;
      LOOP
        FETCH tiers INTO v_above, v_percent;
        SET v_pay = v_pay + (v_sold - v_above) * v_percent, v_sold = v_above;
      END LOOP;
    END;
    INSERT INTO commission VALUE (v_id, v_pay);
  END LOOP;
END//
DELIMITER ;
-- run
CALL pay();
