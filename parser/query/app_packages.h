// Infers which packages are the app's own code.
//
// The largest package is often a library. Better evidence is what the framework calls: the classes
// whose onCreate() and similar methods it invokes directly are the app's.
#pragma once
#include "parser/index/index.h"
#include "parser/query/frames.h"

// Adds the packages to `frames->app_packages`, best evidence first. The frames must have their
// platform categories.
MUST_CHECK bool frames_infer_app_packages(const struct index *index, struct frames *frames,
                                          struct error *err);

// The part of a package that names its owner: "mozilla" in "org.mozilla.fenix".
struct span package_owner(struct span package);
