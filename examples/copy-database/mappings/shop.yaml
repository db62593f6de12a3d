# Makes the database that copy.yaml reads.
connection: shop
steps:
  - name: tables
    sql: |
      create table Artist (ArtistId integer primary key, Name varchar not null unique);
      create table Album (AlbumId integer primary key, Title varchar not null, ArtistId integer not null references Artist);
      create table Invoice (InvoiceId integer primary key, InvoiceDate date not null);
      create table InvoiceLine (
        InvoiceId integer references Invoice, AlbumId integer references Album, UnitPrice decimal(9,2) not null,
        primary key (InvoiceId, AlbumId));
      insert into Artist values (1, 'The Weirs'), (2, 'Lock and Key');
      insert into Album values (1, 'Upstream', 1), (2, 'Downstream', 1), (3, 'Low Water', 2);
      insert into Invoice values (1, '2025-03-01'), (2, '2025-03-02');
      insert into InvoiceLine values (1, 1, 9.99), (1, 3, 7.50), (2, 2, 9.99);
