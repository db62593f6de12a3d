flow:
  orders: {file: data/orders.csv, types: {order_no: integer}}
  lines:
    from: orders
    parse:
      column: body
      format: xml
      rows: /order/line
      fields: {sku: "@sku", qty: qty, customer: ../customer}
      types: {qty: integer}
  loaded: {table: order_line}
  lists: {from: loaded, xml: {column: doc, root: picking, row: pick, attributes: [order_no]}, group_by: [sku], order_by: [order_no]}
steps:
  - name: tables
    sql: |
      create table if not exists order_line (order_no integer, sku text, qty integer not null, customer text, primary key (order_no, sku));
      create table if not exists picking_list (sku text primary key, doc text not null)
  - {name: lines, source: {flow: lines}, target: order_line, strategy: incremental_update}
  - {name: lists, source: {flow: lists}, target: picking_list, strategy: incremental_update}
