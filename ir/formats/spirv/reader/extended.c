/* The extended instructions of GLSL.std.450, and some of OpenCL.std. */
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

#include "ir/formats/spirv/reader/reader.h"

#define A spv_leaf(r, 5)
#define B spv_leaf(r, 6)
#define C spv_leaf(r, 7)

/* Those that are one operation of the IR. */
static const uint8_t direct[GLSLstd450Count] = {
   [GLSLstd450Round] = GN_OP_FROUND, [GLSLstd450RoundEven] = GN_OP_FROUND,
   [GLSLstd450Trunc] = GN_OP_FTRUNC, [GLSLstd450Floor] = GN_OP_FFLOOR,
   [GLSLstd450Ceil] = GN_OP_FCEIL,   [GLSLstd450FAbs] = GN_OP_FABS,
   [GLSLstd450SAbs] = GN_OP_IABS,    [GLSLstd450Exp2] = GN_OP_FEXP2,
   [GLSLstd450Log2] = GN_OP_FLOG2,   [GLSLstd450Sqrt] = GN_OP_FSQRT,
   [GLSLstd450FMin] = GN_OP_FMIN,    [GLSLstd450InverseSqrt] = GN_OP_FRSQRT,
   [GLSLstd450NMin] = GN_OP_FMIN,    [GLSLstd450UMin] = GN_OP_UMIN,
   [GLSLstd450SMin] = GN_OP_IMIN,    [GLSLstd450FMax] = GN_OP_FMAX,
   [GLSLstd450NMax] = GN_OP_FMAX,    [GLSLstd450UMax] = GN_OP_UMAX,
   [GLSLstd450SMax] = GN_OP_IMAX,
};

/* Those of OpenCL.std that GLSL.std.450 has too. */
static const uint8_t opencl_as_glsl[] = {
   [OpenCLstd_Ceil] = GLSLstd450Ceil,     [OpenCLstd_Floor] = GLSLstd450Floor,
   [OpenCLstd_Trunc] = GLSLstd450Trunc,   [OpenCLstd_Rint] = GLSLstd450RoundEven,
   [OpenCLstd_Fabs] = GLSLstd450FAbs,     [OpenCLstd_Fmin] = GLSLstd450NMin,
   [OpenCLstd_Fmax] = GLSLstd450NMax,     [OpenCLstd_Mad] = GLSLstd450Fma,
   [OpenCLstd_Sqrt] = GLSLstd450Sqrt,     [OpenCLstd_Rsqrt] = GLSLstd450InverseSqrt,
   [OpenCLstd_Exp] = GLSLstd450Exp,       [OpenCLstd_Exp2] = GLSLstd450Exp2,
   [OpenCLstd_Log] = GLSLstd450Log,       [OpenCLstd_Log2] = GLSLstd450Log2,
   [OpenCLstd_Sin] = GLSLstd450Sin,       [OpenCLstd_Cos] = GLSLstd450Cos,
   [OpenCLstd_SAbs] = GLSLstd450SAbs,     [OpenCLstd_SMin] = GLSLstd450SMin,
   [OpenCLstd_SMax] = GLSLstd450SMax,     [OpenCLstd_UMin] = GLSLstd450UMin,
   [OpenCLstd_UMax] = GLSLstd450UMax,     [OpenCLstd_SClamp] = GLSLstd450SClamp,
   [OpenCLstd_UClamp] = GLSLstd450UClamp, [OpenCLstd_FClamp] = GLSLstd450NClamp,
};

static gn_instr *as_result(reader *r, gn_instr *integer)
{
   return spv_convert(r, GN_OP_SEXT, spv_result_type(r).bits, integer);
}

static gn_instr *read_integer_function(reader *r, uint32_t function)
{
   switch (function) {
   case GLSLstd450SSign: return ALU(IMIN, ALU(IMAX, A, INT(A, UINT64_MAX)), INT(A, 1));
   case GLSLstd450UClamp: return ALU(UMIN, ALU(UMAX, A, B), C);
   case GLSLstd450SClamp: return ALU(IMIN, ALU(IMAX, A, B), C);
   case GLSLstd450FindUMsb: return as_result(r, spv_highest_bit(r, A));
   case GLSLstd450FindSMsb: return as_result(r, spv_highest_bit(r, ALU(IMAX, A, ALU(NOT, A))));
   case GLSLstd450FindILsb: return as_result(r, spv_highest_bit(r, ALU(AND, A, ALU(INEG, A))));
   default: return NULL;
   }
}

static gn_instr *sign_of(reader *r, gn_instr *a)
{
   gn_instr *zero = FLOAT(a, 0);
   return ALU(SELECT, ALU(FLT, zero, a), FLOAT(a, 1),
              ALU(SELECT, ALU(FLT, a, zero), FLOAT(a, -1), zero));
}

static gn_instr *smooth_step(reader *r)
{
   gn_instr *t = ALU(FSAT, FDIV(FSUB(C, A), FSUB(B, A)));
   return ALU(FMUL, ALU(FMUL, t, t), ALU(FADD, ALU(FMUL, t, FLOAT(t, -2)), FLOAT(t, 3)));
}

static gn_instr *read_float_function(reader *r, uint32_t function)
{
   switch (function) {
   case GLSLstd450FSign: return sign_of(r, A);
   case GLSLstd450Fract: return FSUB(A, ALU(FFLOOR, A));
   case GLSLstd450Atan2: return spv_atan2(r, A, B);
   case GLSLstd450Pow: return ALU(FEXP2, ALU(FMUL, B, ALU(FLOG2, A)));
   case GLSLstd450FClamp:
   case GLSLstd450NClamp: return ALU(FMIN, ALU(FMAX, A, B), C);
   case GLSLstd450FMix: return ALU(FADD, ALU(FMUL, A, FSUB(FLOAT(C, 1), C)), ALU(FMUL, B, C));
   case GLSLstd450Step: return ALU(SELECT, ALU(FLT, B, A), FLOAT(A, 0), FLOAT(A, 1));
   case GLSLstd450SmoothStep: return smooth_step(r);
   case GLSLstd450Fma: return ALU(FADD, ALU(FMUL, A, B), C);
   case GLSLstd450Ldexp: return spv_ldexp(r, A, B);
   case GLSLstd450Determinant: return spv_determinant(r, 5);
   default: return NULL;
   }
}

static gn_instr *length_of(reader *r, gn_instr *a)
{
   return a->type.lanes == 1 ? ALU(FABS, a) : ALU(FSQRT, spv_dot(r, a, a));
}

static gn_instr *rotated(reader *r, gn_instr *a)
{
   return spv_vector(r, (gn_instr *[]){spv_lane(r, a, 1), spv_lane(r, a, 2), spv_lane(r, a, 0)}, 3);
}

static gn_instr *refract(reader *r, gn_instr *incident, gn_instr *normal)
{
   gn_instr *ratio = spv_convert(r, GN_OP_F2F, normal->type.bits, C);
   gn_instr *cosine = spv_dot(r, normal, incident), *one = FLOAT(ratio, 1), *zero = FLOAT(ratio, 0);
   gn_instr *k =
      FSUB(one, ALU(FMUL, ALU(FMUL, ratio, ratio), FSUB(one, ALU(FMUL, cosine, cosine))));
   gn_instr *bend = ALU(FADD, ALU(FMUL, ratio, cosine), ALU(FSQRT, k));

   return ALU(SELECT, ALU(FLT, k, zero), zero,
              FSUB(ALU(FMUL, ratio, incident), ALU(FMUL, bend, normal)));
}

static gn_instr *read_geometry(reader *r, uint32_t function)
{
   switch (function) {
   case GLSLstd450Length: return length_of(r, A);
   case GLSLstd450Distance: return length_of(r, FSUB(A, B));
   case GLSLstd450Normalize: return ALU(FMUL, A, ALU(FRSQRT, spv_dot(r, A, A)));
   case GLSLstd450Cross:
      return rotated(r, FSUB(ALU(FMUL, A, rotated(r, B)), ALU(FMUL, rotated(r, A), B)));
   case GLSLstd450FaceForward:
      return ALU(SELECT, ALU(FLT, spv_dot(r, C, B), FLOAT(A, 0)), A, ALU(FNEG, A));
   case GLSLstd450Reflect:
      return ALU(FADD, A, ALU(FMUL, B, ALU(FMUL, spv_dot(r, B, A), FLOAT(A, -2))));
   case GLSLstd450Refract: return refract(r, A, B);
   default: return NULL;
   }
}

static gn_instr *pack(reader *r, bool is_signed, unsigned bits)
{
   gn_instr *clamped = ALU(FMIN, ALU(FMAX, A, FLOAT(A, is_signed ? -1 : 0)), FLOAT(A, 1));
   gn_instr *steps = ALU(FROUND, ALU(FMUL, clamped, FLOAT(A, gn_lane_mask(bits - is_signed))));
   return spv_bitcast(r, GN_WORD.bits, spv_from_float(r, is_signed, bits, steps));
}

static gn_instr *unpack(reader *r, bool is_signed, unsigned bits)
{
   gn_instr *steps = spv_to_float(r, is_signed, GN_WORD.bits, spv_bitcast(r, bits, A));
   gn_instr *value = spv_quotient(r, steps, FLOAT(steps, gn_lane_mask(bits - is_signed)));
   return is_signed ? ALU(FMAX, value, FLOAT(value, -1)) : value;
}

static gn_instr *read_packing(reader *r, uint32_t function)
{
   switch (function) {
   case GLSLstd450PackSnorm4x8: return pack(r, true, 8);
   case GLSLstd450PackUnorm4x8: return pack(r, false, 8);
   case GLSLstd450PackSnorm2x16: return pack(r, true, 16);
   case GLSLstd450PackUnorm2x16: return pack(r, false, 16);
   case GLSLstd450PackHalf2x16: return spv_bitcast(r, 32, spv_convert(r, GN_OP_F2F, 16, A));
   case GLSLstd450UnpackSnorm4x8: return unpack(r, true, 8);
   case GLSLstd450UnpackUnorm4x8: return unpack(r, false, 8);
   case GLSLstd450UnpackSnorm2x16: return unpack(r, true, 16);
   case GLSLstd450UnpackUnorm2x16: return unpack(r, false, 16);
   case GLSLstd450UnpackHalf2x16: return spv_convert(r, GN_OP_F2F, 32, spv_bitcast(r, 16, A));
   default: return NULL;
   }
}

/* The second part is in a struct with the first, or goes where a pointer says. */
static void give_parts(reader *r, uint32_t function)
{
   gn_instr *parts[2];

   if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct) {
      parts[1] = ALU(FTRUNC, A);
      parts[0] = FSUB(A, parts[1]);
   } else {
      spv_frexp(r, A, parts);
   }
   if (function == GLSLstd450ModfStruct || function == GLSLstd450FrexpStruct) {
      spv_give(r, parts, GN_COUNT_OF(parts));
      return;
   }
   pointer target = *spv_operand(r, 6, ID_POINTER)->pointer;
   if (!gn_same_type(target.type->leaf, parts[1]->type))
      spv_malformed(r, "its pointer has the wrong type");
   spv_store(r, target, &parts[1]);
   spv_give_leaf(r, parts[0]);
}

static gn_instr *read_formula(reader *r, uint32_t function)
{
   static gn_instr *(*const groups[])(reader *, uint32_t) = {
      read_integer_function, read_float_function, read_geometry, read_packing};

   if (function < GLSLstd450Count && direct[function]) {
      gn_op op = direct[function];
      return spv_alu(r, op, (gn_instr *[GN_MAX_ARITY]){A, gn_ops[op].arity > 1 ? B : NULL});
   }
   for (size_t i = 0; i < GN_COUNT_OF(groups); i++) {
      gn_instr *result = groups[i](r, function);
      if (result)
         return result;
   }
   gn_instr *result = function <= GLSLstd450Log ? spv_transcendental(r, function, A) : NULL;
   if (!result)
      spv_unsupported(r, "GLSLstd450", function);
   return result;
}

static void read_glsl(reader *r, uint32_t function)
{
   switch (function) {
   case GLSLstd450Modf:
   case GLSLstd450ModfStruct:
   case GLSLstd450Frexp:
   case GLSLstd450FrexpStruct: give_parts(r, function); break;
   case GLSLstd450MatrixInverse: spv_give_inverse(r, 5); break;
   default: spv_give_leaf(r, read_formula(r, function));
   }
}

static void read_opencl(reader *r, uint32_t function)
{
   if (function == OpenCLstd_Clz)
      spv_give_leaf(r, ALU(CLZ, A));
   else if (function < GN_COUNT_OF(opencl_as_glsl) && opencl_as_glsl[function])
      read_glsl(r, opencl_as_glsl[function]);
   else
      spv_unsupported(r, "OpenCLstd_", function);
}

void spv_read_extended(reader *r)
{
   const definition *set = spv_operand(r, 3, ID_SET);

   if (set->set == SET_GLSL)
      read_glsl(r, spv_word(r, 4));
   else if (set->set == SET_OPENCL)
      read_opencl(r, spv_word(r, 4));
   else if (set->set == SET_UNKNOWN)
      spv_refuse(r, "instruction %u of the set %s is not supported", spv_word(r, 4), set->name);
}
