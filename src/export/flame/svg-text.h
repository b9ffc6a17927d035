/* Puts text into an SVG flamegraph.
 *
 * The font is a monospace one, so text is measured in cells and the result does not depend on the fonts at hand. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Appends `text`, escaped, and cut with "…" to so many cells, or to about 1,000 bytes. Nothing that XML forbids gets
 * through, and nothing that starts a new line. */
void sl_svg_append_text (GString *svg, const char *text, uint32_t max_cells);
