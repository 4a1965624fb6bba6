/* The C interface: one query, a batch, and a list of events. */

#include <osculate/osculate.h>

#include <stdio.h>

static int fail(void) {
  fprintf(stderr, "osculate: %s\n", osculate_last_error());
  return 1;
}

static int ask(const osculate_shape* plank, const osculate_shape* ball) {
  const osculate_query query = {.a = {.shape = plank, .angular_velocity = 12},
                                .b = {.shape = ball, .position = {0, 1.5}}};
  osculate_impact impact;
  if (osculate_time_of_impact(&query, NULL, &impact) != OSCULATE_OK) return fail();
  if (impact.status == OSCULATE_HIT) printf("a hit at t = %g\n", impact.touch.t_lo);

  osculate_query queries[2] = {query, query};
  queries[1].b.position.y = 3;
  osculate_impact impacts[2];
  if (osculate_time_of_impact_batch(queries, 2, NULL, 0, impacts) != OSCULATE_OK) return fail();

  /* In that time one end of the plank passes through the ball. */
  osculate_settings settings = osculate_default_settings();
  settings.end = 0.25;
  osculate_timeline timeline;
  if (osculate_find_events(&query, &settings, &timeline) != OSCULATE_OK) return fail();
  const int right = impact.status == OSCULATE_HIT && impacts[0].status == OSCULATE_HIT &&
                    impacts[1].status == OSCULATE_MISS && timeline.count == 2 &&
                    timeline.events[1].touch.transition == OSCULATE_EXITING;
  osculate_timeline_release(&timeline);
  return right ? 0 : 1;
}

int main(void) {
  if (osculate_api_version() != OSCULATE_API_VERSION) return 1;
  const osculate_vec2 corners[] = {{-2, -0.1}, {2, -0.1}, {2, 0.1}, {-2, 0.1}};
  const osculate_part box = {.vertices = corners, .vertex_count = 4};
  const osculate_part circle = {.vertices = &(osculate_vec2){0, 0}, .vertex_count = 1, .radius = 0.2};
  osculate_shape* plank = NULL;
  osculate_shape* ball = NULL;
  const int made = osculate_shape_create(&box, 1, &plank) == OSCULATE_OK &&
                   osculate_shape_create(&circle, 1, &ball) == OSCULATE_OK;
  const int status = made ? ask(plank, ball) : fail();
  osculate_shape_destroy(plank);
  osculate_shape_destroy(ball);
  return status;
}
