flow:
  products: {file: data/products.csv, types: {id: integer}}
  tags: {from: products, java: com.acme.SplitTags}
steps:
  - name: tags
    source: {flow: tags}
    target: product_tag
    clear_target: true
