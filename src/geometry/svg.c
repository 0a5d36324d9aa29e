/* SVG path data. */
#include "base/decimal.h"
#include "geometry/building.h"
#include "geometry/vector.h"

#include <string.h>

#define SPACES " \t\n\r\f"
#define MOST_ARGUMENTS 7

typedef struct {
    RelumePath *path;
    Point at, start;
    Point control; /* the last curve's last */
    char previous; /* the last command, in upper case */
} Turtle;

/* A letter for each argument: x and y are coordinates, n is another number and f is a flag. NULL for no command. */
static const char *arguments_of(char command)
{
    static const char commands[] = "MLHVCSQTAZ";
    static const char *const arguments[] = {"xy", "xy", "x", "y", "xyxyxy", "xyxy", "xyxy", "xy", "nnnffxy", ""};
    const char *found = command ? strchr(commands, command) : NULL;
    return found ? arguments[found - commands] : NULL;
}

/* Reads them with the separator that follows each, and makes coordinates absolute. */
static bool take_arguments(const char **text, const char *kinds, Point origin, double *values)
{
    for (; *kinds; kinds++, values++) {
        if (*kinds == 'f' && (**text == '0' || **text == '1'))
            *values = *(*text)++ - '0';
        else if (*kinds == 'f' || !decimal_take(text, values))
            return false;
        *values += *kinds == 'x' ? origin.x : *kinds == 'y' ? origin.y : 0;
        if (!isfinite(*values))
            return false;
        *text += strspn(*text, SPACES);
        *text += **text == ',';
        *text += strspn(*text, SPACES);
    }
    return true;
}

/* Finds the centre in the space where the ellipse is a unit circle. */
static void add_arc(RelumePath *path, Point from, Point to, const double *values)
{
    if (point_equals(from, to))
        return;
    double rotation = fmod(values[2], 360) * (M_PI / 180);
    bool is_large = values[3] != 0, is_clockwise = values[4] != 0;
    Point radii = {fabs(values[0]), fabs(values[1])}, tilt = {cos(rotation), sin(rotation)};
    Point half = point_rotate(point_scale(point_subtract(to, from), 0.5), (Point){tilt.x, -tilt.y});
    half = (Point){half.x / radii.x, half.y / radii.y};
    double length = point_length(half);
    /* A radius of zero gives a line, and so does one so long that no angle could tell the ends apart. */
    if (!isfinite(length) || (length < 1e-9 && !is_large) || length == 0) {
        relume_path_line_to(path, to.x, to.y);
        return;
    }
    if (length > 1) {
        radii = point_scale(radii, length);
        half = point_scale(half, 1 / length);
        length = 1;
    }
    double rise = sqrt(1 - length * length), side = is_large == is_clockwise ? -1 : 1;
    Point centre = point_scale(point_normal(half), side * rise / length);
    double start = atan2(-half.y - centre.y, -half.x - centre.x), small = 2 * atan2(length, rise);
    double sweep = (is_large ? 2 * M_PI - small : small) * (is_clockwise ? 1 : -1);
    centre = point_rotate((Point){centre.x * radii.x, centre.y * radii.y}, tilt);
    centre = point_add(centre, point_between(from, to, 0.5));
    relume_path_ellipse(path, centre.x, centre.y, radii.x, radii.y, rotation, start, start + sweep, !is_clockwise);
}

/* The first control point of a smooth curve, which mirrors the last one of a curve of these kinds. */
static Point mirrored(const Turtle *turtle, const char *kinds)
{
    return strchr(kinds, turtle->previous) ? point_between(turtle->control, turtle->at, 2) : turtle->at;
}

static void obey(Turtle *turtle, char command, const double *values, size_t count)
{
    RelumePath *path = turtle->path;
    Point to = command == 'Z'   ? turtle->start
               : command == 'H' ? (Point){values[0], turtle->at.y}
               : command == 'V' ? (Point){turtle->at.x, values[0]}
                                : (Point){values[count - 2], values[count - 1]};
    if (command == 'M') {
        turtle->start = to;
        relume_path_move_to(path, to.x, to.y);
    } else if (command == 'C' || command == 'S') {
        Point first = command == 'C' ? (Point){values[0], values[1]} : mirrored(turtle, "CS");
        turtle->control = (Point){values[count - 4], values[count - 3]};
        relume_path_cubic_to(path, first.x, first.y, turtle->control.x, turtle->control.y, to.x, to.y);
    } else if (command == 'Q' || command == 'T') {
        turtle->control = command == 'Q' ? (Point){values[0], values[1]} : mirrored(turtle, "QT");
        relume_path_quadratic_to(path, turtle->control.x, turtle->control.y, to.x, to.y);
    } else if (command == 'A') {
        add_arc(path, turtle->at, to, values);
    } else if (command == 'Z') {
        relume_path_close(path);
    } else {
        relume_path_line_to(path, to.x, to.y);
    }
    turtle->at = to;
    turtle->previous = command;
}

void relume_path_add_svg(RelumePath *path, const char *data)
{
    if (path && !data)
        path_fail(path, RELUME_ERR_INVALID_ARGUMENT, "the SVG path data is NULL");
    Turtle turtle = {.path = path};
    bool is_relative = false;
    while (data && path_is_usable(path) && *(data += strspn(data, SPACES))) {
        bool is_lower = *data >= 'a' && *data <= 'z';
        char command = (char)(is_lower ? *data - 'a' + 'A' : *data);
        if (arguments_of(command) && (turtle.previous || command == 'M')) {
            is_relative = is_lower;
            data += 1 + strspn(data + 1, SPACES);
        } else if (turtle.previous && turtle.previous != 'Z') {
            command = (char)(turtle.previous == 'M' ? 'L' : turtle.previous);
        } else {
            return;
        }
        const char *kinds = arguments_of(command);
        double values[MOST_ARGUMENTS] = {0};
        if (!take_arguments(&data, kinds, is_relative ? turtle.at : (Point){0, 0}, values))
            return;
        obey(&turtle, command, values, strlen(kinds));
    }
}
