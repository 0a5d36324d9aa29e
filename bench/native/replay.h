/* Plays a tape on Relume's canvas. */
#ifndef BENCH_REPLAY_H
#define BENCH_REPLAY_H

#include "painter.h"

/* Leaves the canvas's state as it was. */
void replay_on_canvas(RelumeCanvas *canvas, Tape tape);

#endif
