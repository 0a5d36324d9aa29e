/* All of Relume's C API. Start reading at relume/host.h. */
#ifndef RELUME_RELUME_H
#define RELUME_RELUME_H

#include <relume/canvas.h>
#include <relume/critical.h>
#include <relume/devices.h>
#include <relume/display.h>
#include <relume/fonts.h>
#include <relume/resources.h>
#include <relume/stats.h>
#include <relume/textures.h>

#endif
