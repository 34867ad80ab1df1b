/* What a node is for. Findings name kinds, and the ownership oracles count by them. */
#pragma once

#define GN_KINDS(X)                  \
   X(CONTEXT, "context")             \
   X(DATA, "working data")           \
   X(STRING, "string")               \
   X(SHADER, "shader")               \
   X(INFO, "info record")            \
   X(FUNCTION, "function")           \
   X(BLOCK_LIST, "block list")       \
   X(BLOCK, "block")                 \
   X(INSTR, "instruction")           \
   X(CONSTANT, "constant")           \
   X(NAME, "name")                   \
   X(GRAPH, "graph")                 \
   X(OUTLINE, "outline")             \
   X(REGISTERS, "register table")    \
   X(DOMINANCE, "dominator tree")    \
   X(LOOPS, "loop forest")           \
   X(LIVENESS, "liveness sets")      \
   X(LIST, "list")                   \
   X(VARIABLE, "variable")           \
   X(INITIALIZER, "initializer")     \
   X(FORMAT, "format")               \
   X(TYPES, "argument types")        \
   X(CONSTANT_DATA, "constant data") \
   X(PROGRAM, "machine program")

typedef enum {
#define GN_KIND_ENUM(id, name) GN_KIND_##id,
   GN_KINDS(GN_KIND_ENUM)
#undef GN_KIND_ENUM
   GN_KIND_COUNT
} gn_kind;

const char *gn_kind_name(gn_kind kind);
