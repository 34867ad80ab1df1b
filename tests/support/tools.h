/* For tests that hand files to other programs. */
#pragma once

#include <stdio.h>

#include "tests/support/support.h"

/* A test whose `*state` is a fresh heap, and which runs in an empty folder of its own. */
#define folder_test(function) cmocka_unit_test_setup_teardown(function, enter_folder, leave_folder)
int enter_folder(void **state);
int leave_folder(void **state);

FILE *create_file(const char *path);
/* Fails the test unless the shell command succeeds. */
void assert_runs(const char *command);
/* Skips the test unless the program is installed. */
void require_tool(const char *name);
