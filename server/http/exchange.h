// The callbacks that carry a request through libmicrohttpd. The context of each is the server.
#pragma once
#include <microhttpd.h>

void exchange_track_connection(void *context, struct MHD_Connection *mhd, void **connection,
                               enum MHD_ConnectionNotificationCode event);

// Sees the URL before it is decoded.
void *exchange_note_target(void *context, const char *target, struct MHD_Connection *mhd);

// Runs after the headers, for each piece of the body, and after the body.
enum MHD_Result exchange_advance(void *context, struct MHD_Connection *mhd, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *count, void **state);

// Runs however the request ends.
void exchange_end(void *context, struct MHD_Connection *mhd, void **state,
                  enum MHD_RequestTerminationCode reason);
