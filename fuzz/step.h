/* Takes one step on a program. The oracles call this too, on copies of their own. */
#pragma once

#include "backend/compile.h"
#include "fuzz/round_trip.h"

typedef struct {
   /* Holds nothing but the shader between steps. Passes and the backend get it to work in, so
    * whatever they leave behind stands out. */
   gn_context *home;
   gn_shader *shader;
   gn_info *front_end_info; /* for the shader to borrow */
   bool lends_info;         /* since borrow-info, the front end reads only that record */
   bool proves_edges;       /* of structurizers. The proof adds to the program while they run. */
} gn_subject;

/* What a step made. All but `source` belongs to the step's scratch context. */
typedef struct {
   gn_span output;        /* the text, binary form or machine code that it wrote, if any */
   gn_shader *source;     /* the shader that a copy replaced, for the caller to free; or NULL */
   gn_program *program;   /* of midgard, */
   gn_intent *intent;     /* with this */
   bool claims_no_change; /* a pass returned false */
} gn_product;

/* With a copy of a valid shader. `owner` owns all its parts. */
gn_subject gn_subject_create(void *owner, const gn_shader *shader);

/* Not for the steps that only change the original, or say how to check other steps. */
gn_product gn_take_step(gn_subject *subject, gn_step step, gn_context *scratch);
