package io.sluice.connectors.tree;

import io.sluice.connectors.tree.TreePath.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The paths of all fields, merged where they start alike. It belongs to one pass. */
final class Branch {
  private final Step step;
  private final Map<String, List<Branch>> children;
  private final Map<String, Branch> attributes = new HashMap<>();
  private final List<Branch> counted = new ArrayList<>();
  private final List<Slot> slots = new ArrayList<>();
  private @Nullable Branch forItems;
  private int met;

  Branch() {
    this(Step.named(TreeQuery.UNNAMED), new HashMap<>());
  }

  private Branch(Step step, Map<String, List<Branch>> children) {
    this.step = step;
    this.children = children;
  }

  /** Has the value at the end of the steps go to the slot. */
  void add(Syntax syntax, List<Step> steps, Slot slot) {
    Branch end = this;
    for (Step next : steps) {
      end =
          syntax.isAttribute(next)
              ? end.attributes.computeIfAbsent(next.name().substring(1), name -> new Branch())
              : end.child(next);
    }
    end.slots.add(slot);
  }

  private Branch child(Step next) {
    List<Branch> named = children.computeIfAbsent(next.name(), name -> new ArrayList<>());
    for (Branch known : named) {
      if (known.step.equals(next)) {
        return known;
      }
    }
    Branch child = new Branch(next, new HashMap<>());
    named.add(child);
    if (next.position() > 0) {
      counted.add(child);
    }
    return child;
  }

  List<Slot> slots() {
    return slots;
  }

  boolean hasChildren() {
    return !children.isEmpty();
  }

  boolean hasAttributes() {
    return !attributes.isEmpty();
  }

  List<Branch> children(String name) {
    return children.getOrDefault(name, List.of());
  }

  @Nullable Branch attribute(String name) {
    return attributes.get(name);
  }

  /** A path that goes on by name through an array goes on in each of its items. */
  Branch forItems() {
    if (forItems == null) {
      forItems = new Branch(step, new HashMap<>(children));
      forItems.children.remove(TreeQuery.UNNAMED);
    }
    return forItems;
  }

  /** Starts to count the children of a new element. */
  void enter() {
    for (int i = 0; i < counted.size(); i++) {
      counted.get(i).met = 0;
    }
  }

  /** Whether an element of its name is the one that it means. */
  boolean admits(TreeCursor element) {
    if (step.attribute() == null) {
      return step.position() == 0 || ++met == step.position();
    }
    for (int i = 0; i < element.attributes(); i++) {
      if (step.attribute().equals(element.attributeName(i))) {
        return element.attributeValue(i).equals(step.value());
      }
    }
    return false;
  }
}
