#pragma once

// The whole library. It has no global mutable state, so threads may work on models side by side.

#include "trueshape/fix.hpp"           // IWYU pragma: export
#include "trueshape/infer_shapes.hpp"  // IWYU pragma: export
#include "trueshape/inference.hpp"     // IWYU pragma: export
#include "trueshape/report.hpp"        // IWYU pragma: export
