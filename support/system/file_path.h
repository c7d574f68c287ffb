/* A file's path in a struct, so that functions can return it by value without allocating. The code
 * that finds the site's files and the program's name uses it. */
#ifndef SUPPORT_SYSTEM_FILE_PATH_H
#define SUPPORT_SYSTEM_FILE_PATH_H

#include <limits.h>

typedef struct file_path {
    char text[PATH_MAX];
} file_path;

#endif
