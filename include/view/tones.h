/* Colour draws the eye to waste and to danger, and to little else. */
#ifndef JEFF_VIEW_TONES_H
#define JEFF_VIEW_TONES_H

#include "analysis/findings.h"
#include "view/columns.h"
#include "view/output.h"

enum tone tone_of_gravity(enum gravity gravity);
enum tone tone_of_cell(const struct column *column, const struct row *row, struct value value);

#endif
