#include "cli/report/charts.h"

#include <math.h>

static const double WIDTH = 560, HEIGHT = 220, LEFT = 52, RIGHT = 536, TOP = 10, BOTTOM = 196;

enum {
   GRID_LINES = 4,
   TIME_MARKS = 6,
   COLOURS = 8,
};

/* The least of 1, 2, 5, 10 and so on that is as large. */
static double round_step(double least)
{
   double power = pow(10, floor(log10(fmax(least, 1))));
   return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static double round_time_step(double least)
{
   double unit = least > 1800 ? 3600 : least > 30 ? 60 : 1, step = round_step(least / unit);
   return unit * (step == 50 && unit < 3600 ? 30 : step);
}

static double height_of(double value, double top)
{
   return BOTTOM - (BOTTOM - TOP) * value / top;
}

/* Draws the grid, and returns the value at its top. */
static double begin_chart(const page *doc, const char *title, double most, const char *unit)
{
   double step = round_step(most / GRID_LINES), steps = fmax(ceil(most / step), 1);
   put(doc,
       "<figure><figcaption>%s</figcaption>\n"
       "<svg viewBox=\"0 0 %.0f %.0f\" role=\"img\" aria-label=\"%s\">\n",
       title, WIDTH, HEIGHT, title);
   for (uint32_t i = 0; i <= steps; i++) {
      double y = height_of(i, steps);
      put(doc,
          "<line x1=\"%.0f\" x2=\"%.0f\" y1=\"%.1f\" y2=\"%.1f\"/>"
          "<text x=\"%.0f\" y=\"%.1f\" text-anchor=\"end\">%s%s</text>\n",
          LEFT, RIGHT, y, y, LEFT - 6, y + 4, short_count_text(doc, i * step), unit);
   }
   return steps * step;
}

static void put_mark(const page *doc, double x, const char *label)
{
   put(doc, "<text x=\"%.1f\" y=\"%.0f\" text-anchor=\"middle\">%s</text>\n", x, HEIGHT - 6, label);
}

void put_time_chart(const page *doc, const char *title, const series *lines, uint32_t count,
                    double seconds)
{
   double most = 0;
   for (uint32_t i = 0; i < count; i++) {
      gn_foreach(at, &lines[i].points)
         most = fmax(most, at->value);
   }
   seconds = fmax(seconds, 1);
   double top = begin_chart(doc, title, most, ""), scale = (RIGHT - LEFT) / seconds;
   double step = round_time_step(seconds / TIME_MARKS);
   for (uint32_t i = 0; i * step <= seconds; i++)
      put_mark(doc, LEFT + i * step * scale, duration_text(doc, i * step));

   for (uint32_t i = 0; i < count; i++) {
      put(doc, "<polyline class=\"c%u\" points=\"", i % COLOURS);
      gn_foreach(at, &lines[i].points)
         put(doc, "%.1f,%.1f ", LEFT + at->seconds * scale, height_of(at->value, top));
      put(doc, "\"><title>%s</title></polyline>\n", lines[i].name);
   }
   put(doc, "</svg><div class=\"legend\">");
   for (uint32_t i = 0; i < count && count > 1; i++)
      put(doc, "<span><b class=\"c%u\">&#9632;</b> %s</span>", i % COLOURS, lines[i].name);
   put(doc, "</div></figure>\n");
}

void put_bar_chart(const page *doc, const char *title, const bar *bars, uint32_t count)
{
   double total = 0, most = 0;
   while (count > 1 && bars[count - 1].count == 0)
      count--;
   for (uint32_t i = 0; i < count; i++) {
      total += bars[i].count;
      most = fmax(most, bars[i].count);
   }
   double percent = 100 / fmax(total, 1), width = (RIGHT - LEFT) / GN_MAX(count, GRID_LINES);
   double top = begin_chart(doc, title, most * percent, "%");
   for (uint32_t i = 0; i < count; i++) {
      /* However rare, what occurred can be seen. */
      double y = fmin(height_of(bars[i].count * percent, top), BOTTOM - (bars[i].count > 0));
      put(doc,
          "<rect class=\"c0\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">"
          "<title>%s cases</title></rect>",
          LEFT + (i + 0.1) * width, y, 0.8 * width, BOTTOM - y, count_text(doc, bars[i].count));
      put_mark(doc, LEFT + (i + 0.5) * width, bars[i].label);
   }
   put(doc, "</svg></figure>\n");
}
