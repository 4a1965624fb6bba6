/* The C interface, for engines in other languages. Link `osculate::c`, which is the shared library
 * libosculate_c.
 *
 * Within one OSCULATE_API_VERSION no struct, constant or function changes; later releases only add others. No
 * function aborts or throws, and any may be called from many threads, with 128 KiB of stack. The meanings are
 * those of the C++ headers that are named below. */

#ifndef OSCULATE_OSCULATE_H
#define OSCULATE_OSCULATE_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OSCULATE_API_VERSION 1

/* The API version of the library that is loaded. Compare it with OSCULATE_API_VERSION. */
int32_t osculate_api_version(void);
/* The version of the release, such as "0.1.0". */
const char* osculate_version(void);

/* What a function returns. */
typedef int32_t osculate_code;
enum {
  OSCULATE_OK = 0,
  OSCULATE_BAD_ARGUMENT = 1, /* A pointer is null, or a constant is unknown. */
  OSCULATE_REFUSED = 2,      /* A shape or a query is invalid, or past a limit. */
  OSCULATE_OUT_OF_MEMORY = 3,
  OSCULATE_FAILED = 4 /* Anything else, such as a thread that could not be started. */
};

/* The cause of this thread's last failure, as text. It is valid until the thread's next failure. */
const char* osculate_last_error(void);

typedef struct osculate_vec2 {
  double x, y;
} osculate_vec2;

/* shape.hpp. One vertex is a point, two are a segment or a half-plane, and more are a simple polygon. */
typedef struct osculate_part {
  const osculate_vec2* vertices;
  size_t vertex_count;
  double radius;
  int32_t half_plane;
} osculate_part;

/* An immutable union of parts. */
typedef struct osculate_shape osculate_shape;

/* Creates a shape from a copy of the parts. On a failure `*shape` is null. */
osculate_code osculate_shape_create(const osculate_part* parts, size_t part_count, osculate_shape** shape);
/* Null is allowed. No running call may be using the shape. */
void osculate_shape_destroy(osculate_shape* shape);

/* motion.hpp. At time t, the shape's point r is at
 * position + velocity t + acceleration t^2/2 + R(angle + angular_velocity t) (r - centre). */
typedef struct osculate_body {
  const osculate_shape* shape;
  osculate_vec2 position, velocity, acceleration;
  double angle, angular_velocity;
  osculate_vec2 centre;
} osculate_body;

typedef struct osculate_pose {
  osculate_vec2 position; /* The centre of rotation, in the world. */
  double angle;
} osculate_pose;

/* The pose at time t, rounded exactly as the proof of `t_safe` assumes. It does not read the shape. */
osculate_code osculate_pose_at(const osculate_body* body, double t, osculate_pose* pose);

typedef struct osculate_query {
  osculate_body a, b;
} osculate_query;

enum { OSCULATE_FIRST_CONTACT = 0, OSCULATE_FIRST_PENETRATION = 1 };

/* query.hpp. Start from `osculate_default_settings`. Settings made in any other way are refused, so
 * that a window cannot be left at zeros by mistake. */
typedef struct osculate_settings {
  int32_t api_version;
  double start, end; /* The window. */
  double separation, slop;
  double tolerance; /* If negative, 1e-9 of the window. */
  int32_t first;
} osculate_settings;

/* Settings that ask for the first contact from t = 0 to 1. A null pointer to settings stands for these. */
osculate_settings osculate_default_settings(void);

enum { OSCULATE_MISS = 0, OSCULATE_HIT = 1, OSCULATE_OVERLAP = 2, OSCULATE_ERROR = 3 };
enum { OSCULATE_APART = 0, OSCULATE_TOUCHING = 1, OSCULATE_PENETRATING = 2 };
enum { OSCULATE_VERTEX_VERTEX = 0, OSCULATE_VERTEX_EDGE = 1, OSCULATE_EDGE_EDGE = 2 };
enum {
  OSCULATE_RESTING = 0,
  OSCULATE_GLANCING_OUTSIDE = 1,
  OSCULATE_GLANCING_INSIDE = 2,
  OSCULATE_ENTERING = 3,
  OSCULATE_EXITING = 4
};

/* contact.hpp. */
typedef struct osculate_touch {
  double t_lo, t_hi; /* The true time is between them. */
  osculate_vec2 point, normal;
  double depth_bound; /* Negative if there is none. */
  int32_t features, before, after, transition, order, sign;
} osculate_touch;

/* toi.hpp. A hit sets `touch`. An overlap sets `depth` and `touch.normal`: the shortest translation of `b`
 * that separates the whole bodies. */
typedef struct osculate_impact {
  int32_t status;
  double t_safe; /* The time to move to, whatever the status. */
  double depth;
  osculate_touch touch;
} osculate_impact;

/* On any failure the impact, if there is one, has the status OSCULATE_ERROR. If the query was refused, there
 * is proved to be no impact before `touch.t_lo`. */
osculate_code osculate_time_of_impact(const osculate_query* query, const osculate_settings* settings,
                                      osculate_impact* impact);

/* Answers `queries[i]` in `impacts[i]`, across SIMD lanes and at most `threads` threads (0: one per core).
 * OSCULATE_REFUSED means that some have the status OSCULATE_ERROR, and that the others are answered. The last
 * error then names the first of them. After any other failure all have that status. */
osculate_code osculate_time_of_impact_batch(const osculate_query* queries, size_t count,
                                            const osculate_settings* settings, uint32_t threads,
                                            osculate_impact* impacts);

/* events.hpp. */
typedef struct osculate_event {
  osculate_touch touch;
  double until; /* The end of a rest. For other events, `touch.t_hi`. */
} osculate_event;

typedef struct osculate_timeline {
  int32_t initial; /* The state at the window's start. */
  size_t count;
  osculate_event* events;
} osculate_timeline;

/* Lists every touch. It overwrites the timeline, which is empty on a failure. Release it after use. */
osculate_code osculate_find_events(const osculate_query* query, const osculate_settings* settings,
                                   osculate_timeline* timeline);
/* Frees the events, and leaves the timeline empty. Null is allowed. */
void osculate_timeline_release(osculate_timeline* timeline);

/* budget.hpp. What a call may spend before it is refused. */
typedef struct osculate_budget osculate_budget;

/* `work` and `memory`, in bytes, are for each query, and 0 stands for the default. `seconds` is for each
 * call, and may be INFINITY. On a failure `*budget` is null. */
osculate_code osculate_budget_create(uint64_t work, uint64_t memory, double seconds,
                                     osculate_budget** budget);
/* Applies the budget to the calling thread's later calls. Null brings back the default. */
void osculate_budget_use(const osculate_budget* budget);
/* Stops the calls that are running under the budget, and later ones too, except for single queries that need
 * less than a thousand units of work. Any thread may call this. Null is allowed. */
void osculate_budget_cancel(osculate_budget* budget);
/* A thread that is using the budget keeps it alive until it uses another. Null is allowed. */
void osculate_budget_destroy(osculate_budget* budget);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
