/* Where the command finds its programs and its seeds.
 *
 * They lie beside it, under the same names in a build folder, in an installation's libexec/gnarl/
 * and in a folder that gnarl-cc has made. No input and no setting can name another place.
 *
 *    gnarl
 *    ENGINE/fuzz/engines/fuzz-TARGET    ENGINE is libfuzzer or afl, and may end in -memory
 *    libfuzzer/gnarl-worker
 *    fuzz/engines/afl-mutator.so
 *    seeds/cases/, seeds/TARGET/
 */
#pragma once

/* The path of `name`, counted from the folder of the command's real file. */
char *beside_program(void *owner, const char *name);
/* The same, but dies with advice if it is missing. */
char *built_program(void *owner, const char *name);
/* The folder of a target's seeds. It may be missing. */
char *seed_folder(void *owner, const char *target);
