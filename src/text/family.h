/* Families of typefaces, and how CSS picks among their members. */
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "css/font.h"
#include "text/file.h"

typedef struct {
    float low, high;
} Range;

/* What is asked of a family. */
typedef struct {
    float weight, stretch;
    FontSlant slant;
} Traits;

/* A font file, and what it is to be used for. */
typedef struct {
    FontFile *file;
    Range weight, stretch;
    FontSlant slant;
    unsigned instance; /* of a variable font's named ones, counted from 1; or 0 */
} Typeface;

/* Zeroed, it is empty. A Map of them is keyed by family_key. */
typedef ARRAY(Typeface *) Family;

/* The same for names that differ only in case. */
uint64_t family_key(const char *name);

/* Makes the family if it must. The typeface stays the caller's. */
bool family_add(Map *families, const char *name, Typeface *typeface);

/* CSS prefers the typeface for which this is least. */
double typeface_distance(const Typeface *typeface, const Traits *traits);
