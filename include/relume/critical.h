/*
 * A critical picture is a captured frame that the application alone owns. It shows that frame whatever happens later to
 * its textures, its blender or the device. It belongs to its host's application thread.
 *
 * It is emptied by relume_critical_discard, or by a collection: relume_host_collect_critical, relume_host_dispose or
 * the closing of its display. From then on its calls give RELUME_ERR_COLLECTED. The handle is reference-counted, and
 * outlives all of these. Its last release frees the picture too, unless that has a collection callback to wait for.
 */
#ifndef RELUME_CRITICAL_H
#define RELUME_CRITICAL_H

#include <relume/host.h>
#include <relume/picture.h>

/* It may make any call. All the pictures of one collection work until all their callbacks have returned. */
typedef void RelumeCollectionCallback(RelumeCriticalPicture *critical, void *user);

/* Each retain needs a release, and so does the handle that a capture gives. Both accept NULL. */
RELUME_API RelumeCriticalPicture *relume_critical_retain(RelumeCriticalPicture *critical);
RELUME_API void relume_critical_release(RelumeCriticalPicture *critical);

/* False once it is empty. */
RELUME_API bool relume_critical_is_valid(const RelumeCriticalPicture *critical);

/* The surface's when it was captured. It stays when the picture is emptied. */
RELUME_API RelumeSize relume_critical_size(const RelumeCriticalPicture *critical);

/* A picture to release, which needs no host, or NULL. This one stays valid. */
RELUME_API RelumePicture *relume_critical_sanitize(RelumeCriticalPicture *critical, RelumeError *error);

/*
 * The callback is called once, before a collection. It replaces any earlier one, and NULL removes that. Once
 * it has been called no other can be set.
 */
RELUME_API RelumeStatus relume_critical_set_collection_callback(RelumeCriticalPicture *critical,
                                                                RelumeCollectionCallback *callback, void *user,
                                                                RelumeError *error);

/* Empties it without calling the callback. */
RELUME_API RelumeStatus relume_critical_discard(RelumeCriticalPicture *critical, RelumeError *error);

/* Calls the callback of each of the host's critical pictures, then empties them all, before it returns. */
RELUME_API void relume_host_collect_critical(RelumeHost *host);

#endif
