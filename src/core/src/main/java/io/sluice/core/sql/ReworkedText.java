package io.sluice.core.sql;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The texts that meet where users' SQL orders what it has made of columns, as in {@code
 * replace(price, '$', '') > '50'}. No type can be put in there, so only their values tell whether
 * the order is right.
 *
 * @param columns the names of the columns that they are made of
 * @param values the SQL of those texts, given the SQL for each of these names
 */
public record ReworkedText(
    List<String> columns, Function<UnaryOperator<String>, List<String>> values) {}
