/*
 * A picture is immutable and reference-counted. It refers to no host, manager or device, and any thread may use it. It
 * comes from relume_canvas_to_picture, relume_critical_sanitize or relume_picture_deserialize, and ends with its last
 * release.
 */
#ifndef RELUME_PICTURE_H
#define RELUME_PICTURE_H

#include <relume/scene.h>

/*
 * Lets another thread end a long call early, with RELUME_ERR_CLOSED. The caller owns it until relume_stop_destroy, and
 * any thread may use it. It must outlive the calls that it is given to.
 */
typedef struct RelumeStop RelumeStop;

/* NULL when memory has run out, which the other two accept. */
RELUME_API RelumeStop *relume_stop_create(void);
/* Ends the calls that have it, and any that get it later. It does not wait for them. */
RELUME_API void relume_stop_request(RelumeStop *stop);
RELUME_API void relume_stop_destroy(RelumeStop *stop);

/* Both accept NULL. */
RELUME_API RelumePicture *relume_picture_retain(RelumePicture *picture);
RELUME_API void relume_picture_release(RelumePicture *picture);

/* In points. */
RELUME_API int32_t relume_picture_width(const RelumePicture *picture);
RELUME_API int32_t relume_picture_height(const RelumePicture *picture);

/*
 * Rasterises on the CPU at `scale` pixels a point, with the sides rounded up, and returns when that is done. Free
 * `pixels->data` with relume_free. `stop` may be NULL.
 */
RELUME_API RelumeStatus relume_picture_to_pixels(const RelumePicture *picture, double scale, const RelumeStop *stop,
                                                 RelumePixels *pixels, RelumeError *error);

/* Makes a picture file; free `file->data` with relume_free. docs/picture-format.md describes it. */
RELUME_API RelumeStatus relume_picture_serialize(const RelumePicture *picture, RelumeBytes *file, RelumeError *error);

/* A picture to release, or NULL: RELUME_ERR_BAD_DATA for damage, RELUME_ERR_UNSUPPORTED for a newer version. */
RELUME_API RelumePicture *relume_picture_deserialize(const void *bytes, size_t size, RelumeError *error);

/* The bytes that all the process's pictures hold, critical ones included. What they share counts once. */
RELUME_API size_t relume_picture_memory(void);

#endif
