/** MariaDB, and MySQL, which shares its protocol and most of its SQL. See {@code Product}. */
package io.sluice.connectors.mariadb;
