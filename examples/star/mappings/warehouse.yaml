undo: 7d
steps:
  - name: customers
    source: {file: data/customers*.csv, once: true}
    target: customer
    strategy: history
    key: [id]
    history: {at: changed_on, from: valid_from, to: valid_to, current: is_current}
  - name: sales
    source: {file: data/sales.csv}
    lookups:
      customer:
        table: customer
        match: {id: customer}
        as_of: {at: sold_on, from: valid_from, to: valid_to}
        insert_missing: {city: "'unknown'"}
    columns: {customer_sk: customer.sk}
    target: sale
    strategy: incremental_update
    checks: [{name: customer, references: {table: customer, match: {sk: customer_sk}}}]
  - name: versions
    check_table: customer
    versions: {key: [id], from: valid_from, to: valid_to}
