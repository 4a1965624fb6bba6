/* Scenes in the plane: casts, rays, overlaps and move-and-slide. */

#ifndef OSCULATE_C_PLANE_SCENE_H
#define OSCULATE_C_PLANE_SCENE_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <osculate/c/plane.h>
#include <osculate/c/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* scene.hpp. Bodies with an index that finds the few near a query. Any number of threads may call the
 * functions that take a const scene, while none calls the others. A change that is refused leaves the scene
 * as it was. */
typedef struct osculate_scene osculate_scene;

/* The paths of moving bodies are indexed for the times from `start` to `end`, such as one frame. That is the
 * scene's step. A query about other times is right, but slower. On a failure `*scene` is null. */
osculate_code osculate_scene_create(double start, double end, osculate_scene** scene);
/* The copy has the same bodies under the same ids. On a failure `*copy` is null. */
osculate_code osculate_scene_copy(const osculate_scene* scene, osculate_scene** copy);
/* Null is allowed. No running call may be using the scene. */
void osculate_scene_destroy(osculate_scene* scene);

/* Start from `osculate_default_collision_body`. One made in any other way is refused, so that a category
 * cannot be left at 0 by mistake. */
typedef struct osculate_collision_body {
  int32_t api_version;
  osculate_body body;
  uint64_t category;     /* A set of bits. A query sees the body if its mask has one of them. */
  uint64_t user_data;    /* Your own number, which results repeat. */
  osculate_vec2 one_way; /* Unless it is zero, the one side, in its frame, on which the body stops others. */
} osculate_collision_body;

/* A body without a shape that stands still at the origin, in the category 1. */
osculate_collision_body osculate_default_collision_body(void);

/* The scene shares the shape's data, so you may destroy the shape at once. `id` may be null. On a failure it
 * names no body. */
osculate_code osculate_scene_add(osculate_scene* scene, const osculate_collision_body* body,
                                 osculate_body_id* id);
osculate_code osculate_scene_remove(osculate_scene* scene, const osculate_body_id* id);
/* Gives a body of the scene the motion of `motion`, whose shape is not read. */
osculate_code osculate_scene_set_motion(osculate_scene* scene, const osculate_body_id* id,
                                        const osculate_body* motion);
osculate_code osculate_scene_set_category(osculate_scene* scene, const osculate_body_id* id,
                                          uint64_t category);
osculate_code osculate_scene_set_step(osculate_scene* scene, double start, double end);
/* Packs the index. It makes queries quicker once a large level is loaded. */
osculate_code osculate_scene_rebuild_index(osculate_scene* scene);

/* 1 if the id names a body of the scene, and otherwise 0. Null is allowed. */
int32_t osculate_scene_contains(const osculate_scene* scene, const osculate_body_id* id);
/* The number of bodies. Null is allowed, and has none. */
size_t osculate_scene_size(const osculate_scene* scene);
/* The shape of the result belongs to the scene, and is valid until the body is removed or the scene
 * destroyed. On a failure it is null. */
osculate_code osculate_scene_get_body(const osculate_scene* scene, const osculate_body_id* id,
                                      osculate_collision_body* body);

/* scene_queries.hpp. The body that was cast is `a`, so normals point from it into the scene. */
typedef struct osculate_cast_result {
  osculate_impact impact;
  osculate_body_id id; /* It names no body on a miss, or on an error that concerns none. */
  uint64_t user_data;
} osculate_cast_result;

typedef struct osculate_cast_list {
  int32_t status;
  size_t count;
  osculate_cast_result* results;
} osculate_cast_list;

void osculate_cast_list_release(osculate_cast_list* list);

/* The first impact of a moving body with the scene. The manifold may be null. */
osculate_code osculate_scene_cast(const osculate_scene* scene, const osculate_body* body,
                                  const osculate_settings* settings, const osculate_filter* filter,
                                  osculate_cast_result* result, osculate_manifold* manifold);
/* Some impact, which need not be the first, so the `t_safe` of a hit is the window's start. It is
 * cheaper, for a line of sight. */
osculate_code osculate_scene_cast_any(const osculate_scene* scene, const osculate_body* body,
                                      const osculate_settings* settings, const osculate_filter* filter,
                                      osculate_cast_result* result);
/* The first impact with each body: errors, then overlaps, then hits in time order. If there are errors the
 * code is OSCULATE_REFUSED, and the list still has the other impacts. */
osculate_code osculate_scene_cast_all(const osculate_scene* scene, const osculate_body* body,
                                      const osculate_settings* settings, const osculate_filter* filter,
                                      osculate_cast_list* list);

/* A ray takes no time, and meets every body where it is at `time`. */
typedef struct osculate_ray {
  osculate_vec2 start, end;
  double time;
} osculate_ray;

/* The first contact of a ray. The times of the result are fractions of the way from its start to its end. The
 * manifold may be null. */
osculate_code osculate_scene_cast_ray(const osculate_scene* scene, const osculate_ray* ray,
                                      const osculate_filter* filter, osculate_cast_result* result,
                                      osculate_manifold* manifold);

/* One cast of a batch. Casts may share their settings and their filter, and either may be null. */
typedef struct osculate_cast {
  osculate_body body;
  const osculate_settings* settings;
  const osculate_filter* filter;
} osculate_cast;

/* Each answers entry i of its input in entry i of its output, with the threads and the codes of
 * `osculate_time_of_impact_batch`. */
osculate_code osculate_scene_cast_batch(const osculate_scene* scene, const osculate_cast* casts, size_t count,
                                        uint32_t threads, osculate_cast_result* results);
osculate_code osculate_scene_cast_any_batch(const osculate_scene* scene, const osculate_cast* casts,
                                            size_t count, uint32_t threads, osculate_cast_result* results);
osculate_code osculate_scene_cast_all_batch(const osculate_scene* scene, const osculate_cast* casts,
                                            size_t count, uint32_t threads, osculate_cast_list* lists);
osculate_code osculate_scene_cast_ray_batch(const osculate_scene* scene, const osculate_ray* rays,
                                            size_t count, const osculate_filter* filter, uint32_t threads,
                                            osculate_cast_result* results);

/* The bodies that touch or penetrate `body` at time t, in the order of their indices. */
osculate_code osculate_scene_overlapping(const osculate_scene* scene, const osculate_body* body, double t,
                                         const osculate_filter* filter, osculate_id_list* list);

typedef struct osculate_nearest_body {
  int32_t status; /* OSCULATE_HIT if a body was found, and only then are the other members set. */
  osculate_body_id id;
  uint64_t user_data;
  double distance_lo, distance_hi; /* The distance is between them. Both are 0 for bodies that meet. */
  osculate_vec2 point_a, point_b;  /* The nearest points of the body that was given and of the one found. */
} osculate_nearest_body;

/* The body that is nearest to `body` at time t. It is a miss if none is within `max_distance`, which may be
 * INFINITY. */
osculate_code osculate_scene_nearest(const osculate_scene* scene, const osculate_body* body, double t,
                                     double max_distance, const osculate_filter* filter,
                                     osculate_nearest_body* nearest);

typedef struct osculate_pair_impact {
  osculate_impact impact;
  osculate_body_id a, b; /* `a` has the lower index. */
  uint64_t user_data_a, user_data_b;
} osculate_pair_impact;

typedef struct osculate_pair_list {
  int32_t status;
  size_t count;
  osculate_pair_impact* pairs;
} osculate_pair_list;

void osculate_pair_list_release(osculate_pair_list* list);

/* Each two bodies that do not miss each other in the window, of which at least one moves. `accepts` and its
 * context may be null. If some pairs are errors the code is OSCULATE_REFUSED, and the list still has them and
 * the others. */
osculate_code osculate_scene_touching_pairs(const osculate_scene* scene, const osculate_settings* settings,
                                            osculate_pair_callback accepts, void* context, uint32_t threads,
                                            osculate_pair_list* list);

/* Start from `osculate_default_move_settings`. Settings made in any other way are refused. */
typedef struct osculate_move_settings {
  int32_t api_version;
  double start, end;    /* The span of time to move through. */
  double separation;    /* The body keeps this distance from everything. */
  double slop;          /* It never ends deeper in the scene than this, and a lower lip does not stop it. */
  osculate_vec2 up;     /* Against gravity. If it is zero, the members below have no effect. */
  double max_slope;     /* The steepest floor, in radians, from 0 to 1.5. */
  double step_height;   /* A body on a floor climbs steps up to this height. */
  double snap_distance; /* A body that walks off a floor is put down on one that is at most this far below. */
} osculate_move_settings;

/* From t = 0 to 1, with a steepest floor of 45 degrees and all else 0. A null pointer stands for these. */
osculate_move_settings osculate_default_move_settings(void);

/* A surface that a sliding body met. */
typedef struct osculate_move_hit {
  int32_t kind; /* OSCULATE_FLOOR, OSCULATE_WALL or OSCULATE_CEILING. */
  osculate_body_id id;
  uint64_t user_data;
  double t_lo, t_hi;
  osculate_vec2 point, normal; /* The normal points into the surface, so that of a floor points down. */
  osculate_vec2 velocity;      /* That of the surface there. */
} osculate_move_hit;

typedef struct osculate_move_hit_list {
  int32_t status;
  size_t count;
  osculate_move_hit* hits;
} osculate_move_hit_list;

void osculate_move_hit_list_release(osculate_move_hit_list* list);

typedef struct osculate_move_result {
  int32_t status;                   /* OSCULATE_HIT if a surface changed the velocity. */
  osculate_vec2 position, velocity; /* For the next move. On a floor, the velocity is relative to it. */
  int32_t on_floor, hit_wall, hit_ceiling; /* Each is 0 or 1. */
  int32_t crushed;                         /* 1 if no position keeps the body out of everything. */
  osculate_move_hit floor;                 /* It is set if the body ends on a floor. */
} osculate_move_result;

/* Moves a body through the window, sliding along what it meets. `hits` gets the surfaces that changed the
 * velocity, in time order, and may be null. If the body is in the scene itself, exclude it with the filter.
 * On a failure the status is OSCULATE_ERROR, and the body has not moved. */
osculate_code osculate_scene_move_and_slide(const osculate_scene* scene, const osculate_body* body,
                                            const osculate_move_settings* settings,
                                            const osculate_filter* filter, osculate_move_result* result,
                                            osculate_move_hit_list* hits);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
