#include "parser/base/cancel.h"

#include <string.h>

static _Thread_local struct cancel_token *current;

struct cancel_token *cancel_token_swap(struct cancel_token *token)
{
    struct cancel_token *previous = current;
    current = token;
    return previous;
}

struct cancel_token *cancel_token_current(void)
{
    return current;
}

bool cancel_check(struct error *err)
{
    for (struct cancel_token *token = current; token; token = token->parent) {
        if (token->is_cancelled) {
            current->is_cancelled = true; // A waiter that comes now is too late.
            return error_set(err, ERROR_BUSY, "cancelled",
                             "The work was stopped, because nobody waits for it.");
        }
        if (token->other_waiters)
            break;
    }
    return true;
}

bool error_is_cancellation(const struct error *err)
{
    return err->kind == ERROR_BUSY && strcmp(err->code, "cancelled") == 0;
}
