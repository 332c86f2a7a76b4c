-- dialect: oracle
-- edge: src.rates.rate -> dw.prices.rate

DECLARE
    v_rate NUMBER := 1;
    PROCEDURE look_up IS
    BEGIN
        SELECT max(rate) INTO v_rate FROM src.rates;
    END;
BEGIN
    look_up;
    INSERT INTO dw.prices (rate) VALUES (v_rate);
END;
/
