/* What cannot be decided of values that have lost digits on their way through an engine.
 * No check passes or fails on digits that were lost. */
#pragma once

#include "validation/checks/assertions.h"

/* For an array that has `rounded_from`: moves the slots whose verdict could be the other one from
 * `breaches`, or from nowhere, to `doubts`. */
void assertion_find_doubts(const Assertion *assertion, const Array *array, Bitmap breaches,
                           Bitmap doubts);
