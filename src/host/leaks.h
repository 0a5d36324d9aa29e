/* RELUME_DEBUG=leaks. But for the first, these do nothing on a host that does not report leaks. */
#pragma once

#include "host/host.h"

bool leaks_are_wanted(void);

/* Application thread: text to be freed, or NULL. */
char *leaks_describe_caller(const RelumeHost *host);

/* These write to stderr during a dispose: on the render thread, and then on the application's. */
void leaks_report_objects(RelumeHost *host);
void leaks_report_critical(RelumeHost *host);
