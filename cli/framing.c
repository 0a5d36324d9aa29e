/* Where a slide lies in the viewer's window. */
#include "framing.h"

#include <math.h>

#define MAX_ZOOM 64

static double fitting_zoom(const Framing *framing)
{
    double zoom = fmin(framing->window.width / framing->width, framing->window.height / framing->height);
    return framing->enlarges ? zoom : fmin(zoom, 1);
}

double framing_zoom(const Framing *framing)
{
    return framing->zoom > 0 ? framing->zoom : fitting_zoom(framing);
}

/* A side that fits is centred, and one that does not leaves no gap. */
static double confine(double offset, double side, double room)
{
    double slack = fmax(side - room, 0) / 2;
    return fmin(fmax(offset, -slack), slack);
}

static RelumePoint confined_offset(const Framing *framing)
{
    double zoom = framing_zoom(framing);
    return (RelumePoint){confine(framing->offset.x, framing->width * zoom, framing->window.width),
                         confine(framing->offset.y, framing->height * zoom, framing->window.height)};
}

void framing_zoom_by(Framing *framing, double factor, RelumePoint pivot)
{
    double before = framing_zoom(framing), fit = fitting_zoom(framing);
    double after = fmin(fmax(before * factor, fmin(fit, 1)), fmax(fit, MAX_ZOOM));
    RelumePoint offset = confined_offset(framing);
    double x = pivot.x - framing->window.width / 2.0, y = pivot.y - framing->window.height / 2.0;
    framing->offset = (RelumePoint){x + (offset.x - x) * after / before, y + (offset.y - y) * after / before};
    /* Back at the size that fits, it follows the window again. */
    framing->zoom = fabs(after / fit - 1) < 1e-6 ? 0 : after;
}

void framing_set_zoom(Framing *framing, double zoom)
{
    framing->zoom = zoom;
    framing->offset = (RelumePoint){0};
}

void framing_pan(Framing *framing, double x, double y)
{
    RelumePoint offset = confined_offset(framing);
    framing->offset = (RelumePoint){offset.x + x, offset.y + y};
}

RelumeRect framing_place(const Framing *framing)
{
    RelumeSize window = framing->window;
    RelumePoint offset = confined_offset(framing);
    double zoom = framing_zoom(framing), scale = window.scale;
    double width = fmax(round(framing->width * zoom * scale), 1),
           height = fmax(round(framing->height * zoom * scale), 1);
    double x = floor((round(window.width * scale) - width) / 2 + offset.x * scale);
    double y = floor((round(window.height * scale) - height) / 2 + offset.y * scale);
    return (RelumeRect){x / scale, y / scale, width / scale, height / scale};
}
