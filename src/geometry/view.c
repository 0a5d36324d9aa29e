/* Questions about a finished path. */
#include "geometry/path.h"
#include "geometry/vector.h"

bool path_is_valid(PathView path)
{
    size_t points = 0;
    Verb previous = VERB_CLOSE;
    for (uint32_t i = 0; i < path.verb_count; i++) {
        if (path.verbs[i] > VERB_CLOSE || (previous == VERB_CLOSE && path.verbs[i] != VERB_MOVE))
            return false;
        previous = path.verbs[i];
        points += (size_t)verb_points(previous);
    }
    if (points != path.point_count || points > RELUME_MAX_PATH_POINTS)
        return false;
    for (uint32_t i = 0; i < path.point_count; i++)
        if (!point_is_finite(path.points[i]))
            return false;
    return true;
}

Area path_bounds(PathView path)
{
    if (!path.point_count)
        return (Area){0};
    Area area = {path.points[0].x, path.points[0].y, path.points[0].x, path.points[0].y};
    for (uint32_t i = 1; i < path.point_count; i++) {
        Point p = path.points[i];
        area = (Area){MIN(area.x0, p.x), MIN(area.y0, p.y), MAX(area.x1, p.x), MAX(area.y1, p.y)};
    }
    return area;
}

bool path_is_rect(PathView path, Area *area)
{
    uint32_t count = path.verb_count;
    count -= count && path.verbs[count - 1] == VERB_MOVE;
    count -= count && path.verbs[count - 1] == VERB_CLOSE;
    if (count != 4 && count != 5)
        return false;
    for (uint32_t i = 1; i < count; i++)
        if (path.verbs[i] != VERB_LINE)
            return false;
    const Point *p = path.points;
    bool across_first = p[0].y == p[1].y && p[1].x == p[2].x && p[2].y == p[3].y && p[3].x == p[0].x;
    bool down_first = p[0].x == p[1].x && p[1].y == p[2].y && p[2].x == p[3].x && p[3].y == p[0].y;
    if (!(across_first || down_first) || (count == 5 && !point_equals(p[4], p[0])))
        return false;
    *area = (Area){MIN(p[0].x, p[2].x), MIN(p[0].y, p[2].y), MAX(p[0].x, p[2].x), MAX(p[0].y, p[2].y)};
    return true;
}
