// Socket addresses, host names and origins.
#pragma once
#include "server/http/core/settings.h"

// "127.0.0.1:8080", "[::1]:8080", "localhost:8080", or a port alone for loopback.
bool parse_listen_address(const char *text, union socket_address *address_out);

bool is_loopback_address(const union socket_address *address);

// "::1", and "[::1]:8080".
void format_host(const union socket_address *address, char *text_out, size_t capacity);
void format_authority(const union socket_address *address, char *text_out, size_t capacity);

// Whether this is "HOST" or "HOST:PORT", in characters that are safe in a URL and a header.
bool is_authority(struct span text);

// Whether an authority can only ever mean this machine, whatever a name server says.
bool is_loopback_authority(const char *authority);

// The length of the "http://AUTHORITY" or "https://AUTHORITY" that starts `url`, or 0.
size_t origin_length(struct span url);

// Compares as a browser would: without regard to case or to a default port.
bool same_origin(struct span a, struct span b);

bool origin_list_has(const struct origin_list *list, const char *origin);
