/* Times a window's frames and its main loop's stalls, in milliseconds.
 *
 * A frame runs from the frame clock's start to its end, so it has layout, drawing, GTK's rendering and the hand-over to
 * the X server in it. A stall is the time between two polls of the main loop. */
#pragma once

#include <gtk/gtk.h>

void stopwatch_attach (GtkWidget *window);

/* Waits until the window has drawn once more, and gives that frame's time. */
double stopwatch_draw_frame (GtkWidget *window);

/* Starts a step: the next two count from here. */
void stopwatch_start (void);
double stopwatch_elapsed (void);
double stopwatch_longest_stall (void);

/* Runs the main loop for so long, and gives the CPU time of the whole process meanwhile. */
double stopwatch_wait (uint32_t milliseconds);
