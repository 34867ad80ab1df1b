# From the enums of SPIRV-Headers to rows of the table in module.c.
s/^ *(SpvOp|SpvBuiltIn|SpvStorageClass|SpvExecutionModel|GLSLstd450|OpenCLstd_)(\w+) = ([0-9]+),.*/{"\1", "\2", \3},/p
