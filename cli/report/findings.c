#include "cli/report/findings.h"

#include <string.h>

#include "cli/campaign/groups.h"
#include "cli/report/graphs.h"
#include "cli/targets.h"

enum {
   MOST_LINES = 400, /* of one listing */
   UNFOLDED_GROUPS = 5,
};

static const char *const STANDING_NAMES[] = {"open", "unconfirmed", "known", "fixed"};

typedef struct {
   const filed_finding *leader;
   GN_VECTOR(const filed_finding *) others;
   standing stands;
   double hits;
   int64_t last_seen;
   const drawing *graphs; /* before the step, and after */
} group;

typedef GN_VECTOR(group) group_list;

static standing standing_of(const filed_finding *filed)
{
   return filed->status == FINDING_FIXED         ? STANDS_FIXED
          : filed->known                         ? STANDS_KNOWN
          : filed->status == FINDING_UNCONFIRMED ? STANDS_UNCONFIRMED
                                                 : STANDS_OPEN;
}

static group group_of(void *owner, const ledger *book, const filed_finding *leader)
{
   group result = {.leader = leader, .stands = STANDS_FIXED};
   gn_foreach(member, &book->findings) {
      if (!same_group(*member, leader))
         continue;
      result.stands = GN_MIN(result.stands, standing_of(*member));
      result.hits += (double)(*member)->hits;
      result.last_seen = GN_MAX(result.last_seen, (*member)->last_seen);
      if (*member != leader)
         gn_push(owner, &result.others, *member);
   }
   return result;
}

/* The most urgent first, and of those the newest. */
static group_list groups_in_order(void *owner, const ledger *book)
{
   group_list all = {0}, ordered = {0};
   gn_foreach(filed, &book->findings) {
      if (group_leader(book, *filed) == *filed)
         gn_push(owner, &all, group_of(owner, book, *filed));
   }
   for (standing stands = 0; stands < STANDING_COUNT; stands++) {
      for (uint32_t i = all.count; i-- > 0;) {
         if (all.items[i].stands == stands)
            gn_push(owner, &ordered, all.items[i]);
      }
   }
   return ordered;
}

uint32_t count_groups(const ledger *book, standing wanted)
{
   uint32_t count = 0;
   group_list groups = groups_in_order((void *)book, book);
   gn_foreach(item, &groups)
      count += item->stands == wanted;
   return count;
}

static void put_badge(const page *doc, standing stands)
{
   put(doc, "<span class=\"badge %s\">%s</span> ", STANDING_NAMES[stands], STANDING_NAMES[stands]);
}

static const char *size_text(const page *doc, const filed_finding *filed)
{
   return filed->raw ? "raw bytes"
          : !filed->reduced
             ? "not reduced"
             : text_of(doc->scratch, "%u instruction%s, %u block%s", filed->instructions,
                       plural(filed->instructions), filed->blocks, plural(filed->blocks));
}

static void put_overview(const page *doc, const group_list *groups)
{
   put(doc, "<div class=\"table\"><table><tr><th><th>Finding<th class=\"number\">Reproducer"
            "<th class=\"number\">Hits<th class=\"number\">Last seen\n");
   gn_foreach(item, groups) {
      const gn_finding *finding = &item->leader->finding;
      put(doc, "<tr><td>");
      put_badge(doc, item->stands);
      put(doc, "<td><a href=\"#%s\"><code>%s</code></a>", finding->signature, finding->signature);
      if (item->others.count)
         put(doc, " <span class=\"soft\">and %u more</span>", item->others.count);
      put(doc,
          "<div class=\"soft\">%s</div><td class=\"number\">%s<td class=\"number\">%s"
          "<td class=\"number\">%s\n",
          finding->message, size_text(doc, item->leader), count_text(doc, item->hits),
          date_text(doc, item->last_seen));
   }
   put(doc, "</table></div>\n");
}

/* `marked` says that its lines start as those of a program_view. */
static void put_listing(const page *doc, char *text, bool marked)
{
   uint32_t count = 0;
   put(doc, "<pre>");
   for (char *line; (line = strsep(&text, "\n")) && (*line || text); count++) {
      const char *tag = !marked        ? NULL
                        : *line == '>' ? "mark"
                        : *line == '+' ? "ins"
                        : *line == '-' ? "del"
                                       : NULL;
      /* The place to blame is shown wherever it is. */
      if (tag && (count < MOST_LINES || *line == '>'))
         put(doc, "<%s>%s</%s>\n", tag, line, tag);
      else if (count < MOST_LINES)
         put(doc, "%s\n", line);
   }
   if (count > MOST_LINES)
      put(doc, "<span class=\"soft\">and the rest of %u lines</span>", count);
   put(doc, "</pre>\n");
}

static void put_side(const page *doc, const char *side, const char *step, char *text,
                     const drawing *graph)
{
   put(doc, "<div><h3>%s <code>%s</code></h3>\n", side, step);
   if (text)
      put_listing(doc, text, true);
   else
      put(doc,
          "<p class=\"soft\">None to show: the step did not end, or the program is damaged.</p>\n");
   put_drawing(doc, graph);
   put(doc, "</div>\n");
}

static void put_folded(const page *doc, const char *title, char *text, bool unfolded)
{
   if (!text)
      return;
   put(doc, "<details%s><summary>%s</summary>", unfolded ? " open" : "", title);
   put_listing(doc, text, false);
   put(doc, "</details>\n");
}

static void put_evidence(const page *doc, const ledger *book, const group *item)
{
   const filed_finding *filed = item->leader;
   gn_context *scratch = doc->scratch;
   char *before = read_part(scratch, book, filed, BEFORE_PART);
   char *after = read_part(scratch, book, filed, AFTER_PART);
   if (before || after) {
      put(doc, "<div class=\"pair\">");
      put_side(doc, "Before", filed->finding.step, before, &item->graphs[0]);
      /* Another compiler's result is not a program of this IR. */
      if (strncmp(filed->target, CHECK_TARGET, strlen(CHECK_TARGET)) != 0)
         put_side(doc, "After", filed->finding.step, after, &item->graphs[1]);
      put(doc, "</div>\n");
   }
   put_folded(doc, "Where the node came from", read_part(scratch, book, filed, HISTORY_PART), true);
   put_folded(doc, "What it printed", read_part(scratch, book, filed, LOG_PART), !before && !after);
   if (!filed->raw)
      put_folded(doc, "The reproducer", read_reproducer(scratch, book, filed).input.bytes,
                 !before && !after);
}

static void put_group(const page *doc, const ledger *book, const group *item, bool unfolded)
{
   const filed_finding *filed = item->leader;
   const gn_finding *finding = &filed->finding;
   put(doc, "<details class=\"finding\"%s><summary>", unfolded ? " open" : "");
   put_badge(doc, standing_of(filed));
   /* A link to what is within unfolds it. */
   put(doc,
       "<code>%s</code></summary>\n<p id=\"%s\">%s</p>\n"
       "<p class=\"soft\">Rule <code>%s</code>. Found by %s on %s, %s.</p>\n"
       "<pre class=\"command\">%s</pre>\n",
       finding->signature, finding->signature, finding->message, finding->rule, filed->finder,
       filed->target, date_text(doc, filed->first_seen),
       command_to_replay(doc->scratch, book, filed));
   put_evidence(doc, book, item);
   if (item->others.count)
      put(doc, "<h3>Probably the same fault</h3>\n");
   gn_foreach(other, &item->others) {
      put(doc, "<details><summary>");
      put_badge(doc, standing_of(*other));
      put(doc, "<code>%s</code></summary><p>%s</p><pre class=\"command\">%s</pre></details>\n",
          (*other)->finding.signature, (*other)->finding.message,
          command_to_replay(doc->scratch, book, *other));
   }
   put(doc, "</details>\n");
}

static void draw_groups(void *owner, const ledger *book, group_list *groups)
{
   drawing *graphs = gn_array(owner, drawing, 2 * (size_t)groups->count), *next = graphs;
   gn_foreach(item, groups) {
      item->graphs = next;
      (next++)->path = part_path(owner, book, item->leader, BEFORE_GRAPH_PART);
      (next++)->path = part_path(owner, book, item->leader, AFTER_GRAPH_PART);
   }
   draw_graphs(owner, graphs, 2 * groups->count);
}

void put_findings(const page *doc, const ledger *book)
{
   group_list groups = groups_in_order(doc->scratch, book);
   if (groups.count == 0)
      return;
   draw_groups(doc->scratch, book, &groups);
   put(doc, "<h2>Findings</h2>\n");
   put_overview(doc, &groups);
   for (uint32_t i = 0; i < groups.count; i++)
      put_group(doc, book, &groups.items[i],
                i < UNFOLDED_GROUPS && groups.items[i].stands < STANDS_KNOWN);
}
