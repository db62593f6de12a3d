package io.sluice.app.console;

import io.sluice.core.mapping.Role;
import io.sluice.core.project.Project;
import io.sluice.core.review.OpenReview;
import io.sluice.core.review.Reviews;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * Lists the reviews that runs wait for. Completing one needs an engine: see {@link
 * ControlController}.
 */
@RestController
@RequestMapping("/api/reviews")
class ReviewsController {
  private final Reviews reviews;

  ReviewsController(Project project) {
    this.reviews = new Reviews(project);
  }

  @Requires(value = Role.VIEWER, filters = true)
  @GetMapping
  List<OpenReview> reviews(
      @RequestParam(required = false) @Nullable String mapping, @RequestAttribute Caller caller) {
    if (mapping != null) {
      caller.require(Role.VIEWER, mapping);
    }
    return reviews.list(mapping).stream()
        .filter(review -> caller.sees(review.run().mapping()))
        .toList();
  }
}
