connections:
  shop: {url: "jdbc:duckdb:shop.duckdb"}
  warehouse: {url: "jdbc:duckdb:warehouse.duckdb"}
