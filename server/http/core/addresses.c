#include "server/http/core/addresses.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <strings.h>

enum { MAX_AUTHORITY_BYTES = 200 };

// Takes "127.0.0.1", "[::1]" or "localhost".
static bool parse_host(struct span text, uint16_t port, union socket_address *address_out)
{
    char host[INET6_ADDRSTRLEN] = "";
    bool is_v6 = text.length > 2 && text.start[0] == '[' && text.start[text.length - 1] == ']';
    if (is_v6)
        text = (struct span){text.start + 1, text.length - 2};
    else if (span_equals(text, "localhost"))
        text = span_of("127.0.0.1");
    if (text.length >= sizeof host)
        return false;
    memcpy(host, text.start, text.length);
    if (is_v6) {
        address_out->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(port)};
        return inet_pton(AF_INET6, host, &address_out->v6.sin6_addr) == 1;
    }
    address_out->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
    return inet_pton(AF_INET, host, &address_out->v4.sin_addr) == 1;
}

bool parse_listen_address(const char *text, union socket_address *address_out)
{
    const char *colon = strrchr(text, ':');
    struct span host = colon ? (struct span){text, (size_t)(colon - text)} : span_of("localhost");
    uint64_t port = 0;
    return span_to_u64(span_of(colon ? colon + 1 : text), 10, &port) && port <= UINT16_MAX &&
           parse_host(host, (uint16_t)port, address_out);
}

bool is_loopback_address(const union socket_address *address)
{
    if (address->any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
    return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

void format_host(const union socket_address *address, char *text_out, size_t capacity)
{
    bool is_v6 = address->any.sa_family == AF_INET6;
    const void *bytes = is_v6 ? (const void *)&address->v6.sin6_addr : &address->v4.sin_addr;
    if (!inet_ntop(address->any.sa_family, bytes, text_out, (socklen_t)capacity))
        (void)snprintf(text_out, capacity, "unknown");
}

void format_authority(const union socket_address *address, char *text_out, size_t capacity)
{
    char host[INET6_ADDRSTRLEN];
    format_host(address, host, sizeof host);
    if (address->any.sa_family == AF_INET6)
        (void)snprintf(text_out, capacity, "[%s]:%u", host, ntohs(address->v6.sin6_port));
    else
        (void)snprintf(text_out, capacity, "%s:%u", host, ntohs(address->v4.sin_port));
}

bool is_authority(struct span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!isalnum((uint8_t)text.start[i]) && !strchr(".-_:[]", text.start[i]))
            return false;
    return text.length > 0 && text.length <= MAX_AUTHORITY_BYTES;
}

bool is_loopback_authority(const char *authority)
{
    size_t length = authority[0] == '[' ? strcspn(authority, "]") + 1 : strcspn(authority, ":");
    char host[MAX_AUTHORITY_BYTES + 1];
    (void)snprintf(host, sizeof host, "%.*s", (int)length, authority);
    for (char *at = host; *at; at++)
        *at = (char)tolower((uint8_t)*at);
    union socket_address address;
    return text_ends_with(host, ".localhost") ||
           (parse_host(span_of(host), 0, &address) && is_loopback_address(&address));
}

size_t origin_length(struct span url)
{
    struct span rest = url;
    struct span scheme = span_split(&rest, '/');
    if ((!span_equals(scheme, "http:") && !span_equals(scheme, "https:")) ||
        span_split(&rest, '/').length != 0)
        return 0;
    struct span authority = span_split(&rest, '/');
    return is_authority(authority) ? (size_t)(authority.start - url.start) + authority.length : 0;
}

static struct span without_default_port(struct span origin)
{
    bool is_secure = origin.length > 5 && strncasecmp(origin.start, "https", 5) == 0;
    struct span port = span_of(is_secure ? ":443" : ":80");
    if (origin.length > port.length &&
        memcmp(origin.start + origin.length - port.length, port.start, port.length) == 0)
        origin.length -= port.length;
    return origin;
}

bool same_origin(struct span a, struct span b)
{
    a = without_default_port(a);
    b = without_default_port(b);
    return a.length == b.length && strncasecmp(a.start, b.start, a.length) == 0;
}

bool origin_list_has(const struct origin_list *list, const char *origin)
{
    for (struct span rest = span_of(list->text); rest.length;)
        if (same_origin(span_split(&rest, ' '), span_of(origin)))
            return true;
    return false;
}
