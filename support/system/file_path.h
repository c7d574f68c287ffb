/* A file's path, passed by value. */
#ifndef SUPPORT_SYSTEM_FILE_PATH_H
#define SUPPORT_SYSTEM_FILE_PATH_H

#include <limits.h>

typedef struct file_path {
    char text[PATH_MAX];
} file_path;

#endif
