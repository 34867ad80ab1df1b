/* The rules for a program as a whole: its limits, and the tags that link its bundles. */
#include "backend/machine/check.h"

static void check_limits(const gn_code *code)
{
   const gn_program *program = code->program;
   uint32_t work = program->work_registers, uniform = program->uniform_registers;
   if (work > GN_MAX_WORK_REGISTERS || uniform > GN_MAX_UNIFORM_REGISTERS ||
       work + uniform > GN_MAX_WORK_AND_UNIFORM)
      gn_fail_rule(code, "program/registers", "%u work and %u uniform registers do not fit", work,
                   uniform);

   uint32_t limit = GN_MAX_CORE_THREADS;
   for (uint32_t room = GN_WORK_REGISTERS_AT_MAX_THREADS; room < work; room *= 2)
      limit /= 2;
   uint32_t threads = gn_workgroup_threads(program);
   if (threads == 0 || threads > limit)
      gn_fail_rule(code, "program/threads",
                   "with %u work registers, a workgroup must have 1 to %u threads", work, limit);

   if (program->size != 0 && program->size != ((uint64_t)code->quadwords + 1) * GN_QUADWORD)
      gn_fail_rule(code, "program/padding", "the code does not end with a quadword of zeros");
}

static unsigned tag_of(const gn_code *code, uint32_t index)
{
   return index < code->bundle_count ? code->bundles[index].tag : GN_TAG_STOP;
}

static void check_branch(gn_site site)
{
   const gn_branch *branch = &site.bundle->branch;
   if (branch->target == GN_NONE)
      gn_fail_at(site, "branch/target", "no bundle starts at quadword %d", branch->quadword);
   unsigned tag = tag_of(site.code, branch->target);
   if (branch->dest_tag != tag)
      gn_fail_at(site, "branch/dest-tag", "the branch announces tag %x, but leads to tag %x",
                 branch->dest_tag, tag);
}

static void check_bundle(const gn_code *code, uint32_t index)
{
   const gn_bundle *bundle = &code->bundles[index];
   gn_site site = {code, bundle};
   if (bundle->flaw)
      gn_fail_at(site, bundle->flaw->rule, "%s", bundle->flaw->cause);
   if (bundle->next_tag != tag_of(code, index + 1))
      gn_fail_at(site, "bundle/next-tag", "it announces tag %x, but tag %x follows",
                 bundle->next_tag, tag_of(code, index + 1));
   if (bundle->branch.condition != GN_BRANCH_NEVER)
      check_branch(site);

   if (bundle->tag == GN_TAG_LDST)
      gn_check_access_bundle(site);
   else
      gn_check_alu_bundle(site);
}

void gn_check_code(const gn_code *code)
{
   check_limits(code);
   for (uint32_t index = 0; index < code->bundle_count; index++)
      check_bundle(code, index);
   if (code->program->first_tag != tag_of(code, 0))
      gn_fail_rule(code, "program/first-tag", "the first tag is given as %x, but is %x",
                   code->program->first_tag, tag_of(code, 0));
}
