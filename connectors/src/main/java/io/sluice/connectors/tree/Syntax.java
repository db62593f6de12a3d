package io.sluice.connectors.tree;

import io.sluice.connectors.tree.TreePath.Step;
import java.util.ArrayList;
import java.util.List;

/** The kinds of document, and what a path means in each. */
enum Syntax {
  XML,
  JSON;

  /** XML's names count without their prefix, which each sender chooses anew. */
  String name(String written) {
    return this == XML ? written.replaceFirst("[^@:]*:", "") : written;
  }

  boolean isAttribute(Step step) {
    return this == XML && step.name().startsWith("@");
  }

  /** In JSON, a position is a step of its own, into the array. */
  List<Step> steps(List<Step> written) {
    List<Step> steps = new ArrayList<>();
    for (Step step : written) {
      if (this == JSON && step.position() > 0 && !step.name().isEmpty()) {
        steps.add(Step.named(step.name()));
        steps.add(new Step(TreeQuery.UNNAMED, step.position(), null, null));
      } else {
        String attribute = step.attribute() == null ? null : name(step.attribute());
        steps.add(new Step(name(step.name()), step.position(), attribute, step.value()));
      }
    }
    return steps;
  }
}
