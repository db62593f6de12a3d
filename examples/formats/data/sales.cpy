      * A shop with its sales.
       01  SHOP-SALES.
           05  SHOP            PIC X(8).
           05  SALE-COUNT      PIC 9(4) COMP.
           05  SALE            OCCURS 0 TO 2 DEPENDING ON SALE-COUNT.
               10  SKU         PIC X(3).
               10  QTY         PIC S9(3).
               10  PRICE       PIC S9(5)V99 COMP-3.
