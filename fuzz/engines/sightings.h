/* What a fuzzing program tells a campaign of the cases that it has run. See protocol.h. */
#pragma once

#include "fuzz/engines/protocol.h"
#include "fuzz/shape.h"

void gn_count_shape(gn_counts *counts, const gn_shape *shape);

/* Hands over the input of a finding, or counts it as a repeat. Returns false if it can do neither,
 * so that the program must abort to have the input kept. */
bool gn_note_sighting(gn_counts *counts, const gn_finding *finding, const uint8_t *bytes,
                      size_t size);

/* Names the input that is running, for when a sanitizer ends the program; NULL between inputs. */
void gn_watch_input(gn_counts *counts, const uint8_t *bytes, size_t size);
/* For gn_run_options. */
void gn_watch_step(const char *step, gn_shader *shader, void *data);
