/* A thread for calls that take no timeout. Its owner waits with a deadline, and may leave it behind. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Courier Courier;

/* It may outlive its sender, so it uses only its parcel and what that owns. */
typedef void Errand(void *parcel);

/* `size` is that of its parcel, which starts out zeroed. NULL if there is no memory or thread for it. */
Courier *courier_create(size_t size);

/* The owner may use it whenever no errand is under way. */
void *courier_parcel(Courier *courier);

/* No errand may be under way. */
void courier_send(Courier *courier, Errand *errand);

/* True when no errand is under way. An interruption ends the wait too, in time for a dispose to keep its promise. */
bool courier_wait(Courier *courier, int64_t deadline);

/* If an errand is under way, the thread is left to finish it, run `last` if there is one, and end by itself. */
void courier_destroy(Courier *courier, Errand *last);
