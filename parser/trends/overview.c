#include "parser/trends/overview.h"

const char *const trend_choice_names[TREND_CHOICE_COUNT] = {"project", "branch", "device",
                                                            "benchmark", "metric"};

void trend_overview_deinit(struct trend_overview *overview)
{
    trends_deinit(&overview->series);
    trends_deinit(&overview->steps);
    for (size_t i = 0; i < TREND_CHOICE_COUNT; i++)
        free(overview->choices[i].items);
}
