/* Compiled Java classes, as chapter 4 of the Java Virtual Machine Specification lays them out. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Names of classes are written as in "a/b/Main". */
typedef struct {
    char *name;
    char *parent;
    GPtrArray *interfaces;
    char *source_name;     /* Without folders. Empty if the compiler did not record it. */
    bool has_classic_main; /* It declares `public static void main(String[])`. */
    /* Java 25 also starts any other `void main` that is not private, with or without arguments.
     * These two are false in a class that was compiled for an older version. */
    bool has_static_main;
    bool has_instance_main;
    bool is_interface;
    bool is_constructible; /* Without arguments, and by another class. */
} ClassFile;

ClassFile *class_file_read(GBytes *code); /* NULL if the bytes are not a class. */
void class_file_free(ClassFile *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassFile, class_file_free)
