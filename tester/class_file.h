/* Compiled Java classes, as chapter 4 of the Java Virtual Machine Specification lays them out. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether the class declares `public static void main(String[])`. False for any other bytes. */
bool class_file_has_main(GBytes *code);
