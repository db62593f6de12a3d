connections:
  warehouse: {url: "jdbc:duckdb:warehouse.duckdb"}
