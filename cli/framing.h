/* Where a slide lies in the viewer's window. */
#pragma once

#include <relume/host.h>

typedef struct {
    RelumeSize window;
    double width, height; /* of the slide at its own size, in points */
    bool enlarges;        /* to fit */
    double zoom;          /* 0 while it is fitted */
    RelumePoint offset;   /* of the slide's centre from the window's */
} Framing;

/* How many times its own size the slide is shown at. */
double framing_zoom(const Framing *framing);

/* What is at `pivot` stays there, as far as the edges allow. */
void framing_zoom_by(Framing *framing, double factor, RelumePoint pivot);

/* 0 fits it. */
void framing_set_zoom(Framing *framing, double zoom);

void framing_pan(Framing *framing, double x, double y);

/* Its edges lie between the window's pixels, so that at its own size an image is not resampled. */
RelumeRect framing_place(const Framing *framing);
