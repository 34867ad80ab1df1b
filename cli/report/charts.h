/* Charts, as SVG within the page. */
#pragma once

#include "cli/report/html.h"
#include "ir/memory/vector.h"

typedef struct {
   double seconds, value;
} point;

typedef struct {
   const char *name;
   GN_VECTOR(point) points; /* in order of time */
} series;

/* Several lines get a legend. */
void put_time_chart(const page *doc, const char *title, const series *lines, uint32_t count,
                    double seconds);

typedef struct {
   const char *label;
   double count;
} bar;

/* Shows each as a share of all. Empty bars at the end are left out. */
void put_bar_chart(const page *doc, const char *title, const bar *bars, uint32_t count);
