connections:
  local: {url: "jdbc:duckdb:warehouse.duckdb"}
  shop: {url: "http://127.0.0.1:3000"}
