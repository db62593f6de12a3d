connections:
  local: {url: "jdbc:duckdb:warehouse.duckdb"}
