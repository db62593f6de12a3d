steps:
  - name: for_the_shop
    source: {file: data/products.csv, types: {net: "decimal(9,2)"}}
    columns: {code: code, name: name, gross: net * 1.19}
    checks: [{name: positive, condition: gross > 0}]
    target: {file: out/prices.xml, root: prices, row: product, types: {gross: "decimal(9,2)"}}
  - name: for_the_lake
    source: {file: data/products.csv, types: {net: "decimal(9,2)"}}
    target: {file: "out/products-{:run_id}.parquet"}
