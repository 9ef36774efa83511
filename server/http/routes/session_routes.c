#include "server/http/routes/handlers.h"

#include "server/http/access/access.h"
#include "server/http/access/sessions.h"
#include "server/http/core/pages.h"
#include "server/http/core/reply.h"

#include <stdio.h>

struct sign_in_form {
    const char *token;
    const char *next;
};

// Decodes the body in place.
static struct sign_in_form read_sign_in_form(struct request *request)
{
    struct sign_in_form form = {"", ""};
    for (char *rest = request->body.items; rest;) {
        char *value = strsep(&rest, "&");
        const char *name = strsep(&value, "=");
        if (!value)
            continue;
        for (char *plus = strchr(value, '+'); plus; plus = strchr(plus, '+'))
            *plus = ' ';
        MHD_http_unescape(value);
        if (strcmp(name, "token") == 0)
            form.token = value;
        else if (strcmp(name, "next") == 0)
            form.next = value;
    }
    return form;
}

// Browsers read "//host" and "/\host" as other sites, and drop tabs and line breaks first.
static bool is_own_path(const struct request *request, const char *path)
{
    for (const char *at = path; *at; at++)
        if (*at <= ' ' || *at > '~')
            return false;
    const char *base = request->settings->base_path;
    return text_starts_with(path, base) && path[strlen(base)] == '/' && path[1] != '/' &&
           path[1] != '\\';
}

static bool redirect_home(struct request *request, struct error *err)
{
    char home[sizeof request->public_url + 1];
    (void)snprintf(home, sizeof home, "%s/", request->settings->base_path);
    return reply_redirect(request, home, err);
}

static void set_session_cookie(struct request *request, const char *value, int lifetime_s)
{
    const char *base = request->settings->base_path;
    // Lax, not Strict: a link in a ticket must open without signing in again.
    reply_header(request, "Set-Cookie",
                 SESSION_COOKIE "=%s; Path=%s; Max-Age=%d; HttpOnly; SameSite=Lax%s", value,
                 *base ? base : "/", lifetime_s,
                 text_starts_with(request->public_url, "https:") ? "; Secure" : "");
}

bool handle_sign_in_page(struct request *request, struct error *err)
{
    if (request->access == ACCESS_OPEN)
        return redirect_home(request, err);
    struct page page = {
        .name = "sign-in", .title = "Sign in", .message = "Enter a read or write token."};
    return reply_page(request, MHD_HTTP_OK, &page, err);
}

bool handle_sign_in(struct request *request, struct error *err)
{
    if (request->access == ACCESS_OPEN)
        return redirect_home(request, err);
    struct sign_in_form form = read_sign_in_form(request);
    const char *next = is_own_path(request, form.next) ? form.next : NULL;
    const struct token *token = access_find_token(request, form.token, err);
    struct session_cookie cookie;
    // The new cookie replaces any earlier one, which the user could then never sign out.
    if (!token || !session_end(request, err) || !session_start(request, token, &cookie, err) ||
        !(next ? reply_redirect(request, next, err) : redirect_home(request, err)))
        return false;
    set_session_cookie(request, cookie.text, SESSION_LIFETIME_S);
    return true;
}

bool handle_sign_out(struct request *request, struct error *err)
{
    if (!session_end(request, err) || !redirect_home(request, err))
        return false;
    set_session_cookie(request, "", 0);
    return true;
}
