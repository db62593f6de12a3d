<?xml version="1.0" encoding="UTF-8"?>
<sales xmlns="urn:example:sales">
  <shop>
    <name>Köln</name>
    <line sku="007"><qty>2</qty><price>1.50</price></line>
    <line sku="008"><qty>two</qty><price>4.00</price></line>
  </shop>
  <shop>
    <name>Bonn</name>
    <line sku="009"><qty>1</qty><price>12.25</price></line>
  </shop>
</sales>
