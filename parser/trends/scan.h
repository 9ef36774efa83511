// Finds the builds at which a series moved to a new level. docs/trends.md gives the method.
//
// Builds are judged one at a time, as they arrive, so later builds never move a step.
#pragma once
#include <stdbool.h>
#include <stddef.h>

// A verdict takes at least and at most this many builds, the newest included.
enum { SCAN_MIN_BUILDS = 10, SCAN_MAX_BUILDS = 101 };

// The positions count in the values that were scanned.
struct step {
    size_t index; // The first build at the new level.
    size_t first_suspect;
    size_t last_suspect;
    size_t found_at;
    double before; // The two levels, in the metric's unit.
    double after;
};

// Relative to the size of `before`, so it is positive for a rise. NaN for a step away from zero.
double step_change_percent(const struct step *step);

// The one number by which a build is judged: the mean of its runs, without the lowest and the
// highest fifth. It sorts the runs, of which there must be one or more, all finite.
double scan_build_value(double *runs, size_t count);

struct scan {
    // The builds' values, oldest first. The last is the build to be judged. It is enough to give
    // the last SCAN_MAX_BUILDS, or those from `start` on if they are fewer.
    const double *values;
    size_t count;
    size_t start;     // The position of the last restart; 0 if it lies before `values`.
    size_t last_step; // The `index` of the last step; 0 if it lies before `values`.
    const char *unit; // Decides how small a change is too small to matter.
    bool is_sensitive;
};

// Takes in one more of `values`, at which detection may restart, and judges it. To scan a whole
// series, begin with `count` at 0 and call this for each build. It returns whether that build
// reveals a step, and allocates nothing.
bool scan_next(struct scan *scan, bool is_restart, struct step *step_out);
