/* Paths, built as the web's Path2D builds them, and plain values of geometry. They need no host. */
#ifndef RELUME_PATH_H
#define RELUME_PATH_H

#include <relume/error.h>

/* The most points in a path. A line has one, a cubic curve three. */
#define RELUME_MAX_PATH_POINTS (1 << 23)

typedef struct RelumePoint {
    double x, y;
} RelumePoint;

typedef struct RelumeRect {
    double x, y, width, height;
} RelumeRect;

/* Maps (x, y) to (a x + c y + e, b x + d y + f). */
typedef struct RelumeMatrix {
    double a, b, c, d, e, f;
} RelumeMatrix;

typedef enum RelumeFillRule { RELUME_NONZERO, RELUME_EVENODD } RelumeFillRule;
typedef enum RelumeLineCap { RELUME_CAP_BUTT, RELUME_CAP_ROUND, RELUME_CAP_SQUARE } RelumeLineCap;
typedef enum RelumeLineJoin { RELUME_JOIN_MITER, RELUME_JOIN_ROUND, RELUME_JOIN_BEVEL } RelumeLineJoin;

/* A move or a line takes one point, the curves two and three, and a close none. */
typedef enum RelumeVerb { RELUME_MOVE, RELUME_LINE, RELUME_QUADRATIC, RELUME_CUBIC, RELUME_CLOSE } RelumeVerb;

/*
 * The caller owns it until relume_path_destroy, and one thread at a time may use it. Whatever draws it takes a copy. A
 * call with a number that is not finite does nothing. The first failure, such as a negative radius or too many points,
 * is remembered until the path is reset, and reported by whatever uses it.
 */
typedef struct RelumePath RelumePath;

/* NULL when memory has run out. The other calls accept that NULL. */
RELUME_API RelumePath *relume_path_create(void);
RELUME_API void relume_path_destroy(RelumePath *path);
/* Empties it, and forgets any failure. */
RELUME_API void relume_path_reset(RelumePath *path);
/* Gives its first failure since it was made or reset, which stays. */
RELUME_API RelumeStatus relume_path_check(const RelumePath *path, RelumeError *error);

RELUME_API void relume_path_move_to(RelumePath *path, double x, double y);
RELUME_API void relume_path_line_to(RelumePath *path, double x, double y);
RELUME_API void relume_path_quadratic_to(RelumePath *path, double cx, double cy, double x, double y);
RELUME_API void relume_path_cubic_to(RelumePath *path, double c1x, double c1y, double c2x, double c2y, double x,
                                     double y);
/* Rounds the corner at (x1, y1), between the line from the last point and the line on to (x2, y2). */
RELUME_API void relume_path_arc_to(RelumePath *path, double x1, double y1, double x2, double y2, double radius);
/* Angles are in radians, clockwise from the x axis. */
RELUME_API void relume_path_arc(RelumePath *path, double x, double y, double radius, double start, double end,
                                bool counterclockwise);
/* An arc, as above, of an ellipse that is turned clockwise by `rotation`. */
RELUME_API void relume_path_ellipse(RelumePath *path, double x, double y, double radius_x, double radius_y,
                                    double rotation, double start, double end, bool counterclockwise);
RELUME_API void relume_path_rect(RelumePath *path, RelumeRect rect);
/* The radii go clockwise from the corner at the rectangle's x and y. */
RELUME_API void relume_path_round_rect(RelumePath *path, RelumeRect rect, const RelumePoint radii[4]);
RELUME_API void relume_path_close(RelumePath *path);

/*
 * `matrix` may be NULL, and `other` may be the path itself. What is added next starts a new subpath at the last point,
 * except that an empty path with no matrix becomes an exact copy.
 */
RELUME_API void relume_path_add_path(RelumePath *path, const RelumePath *other, const RelumeMatrix *matrix);
/* Adds SVG path data, up to its first error. */
RELUME_API void relume_path_add_svg(RelumePath *path, const char *data);

/*
 * Gives how many RelumeVerbs it has, and those with their points in order. Both are valid until the path changes. A
 * path that has failed gives 0, and sets neither.
 */
RELUME_API size_t relume_path_get(const RelumePath *path, const uint8_t **verbs, const RelumePoint **points);

#endif
