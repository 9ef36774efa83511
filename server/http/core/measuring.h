// Measures the traces that no upload measures: those of an earlier release, and those whose labels,
// app or mapping have changed.
#pragma once
#include "server/http/core/server_state.h"

background_task measuring_task;
