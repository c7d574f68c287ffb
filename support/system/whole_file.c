#include "support/system/whole_file.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static coll_status save(const char *path, const char *text, size_t bytes, bool for_good)
{
    char real[PATH_MAX], beside[PATH_MAX + 32];
    const char *target = realpath(path, real) ? real : path;
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (!*path || (exists && !S_ISREG(old.st_mode)))
        return fail(COLL_ERROR_SYSTEM, "cannot write \"%s\": it is no plain file", path);
    snprintf(beside, sizeof beside, "%s.%d.new", target, (int)getpid());
    FILE *file = exists && access(target, W_OK) != 0 ? NULL : fopen(beside, "wxe");
    if (!file)
        return fail(COLL_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    bool saved = fwrite(text, 1, bytes, file) == bytes && fflush(file) == 0 &&
                 (!exists || fchmod(fileno(file), old.st_mode & 07777) == 0) &&
                 (!for_good || (fsync(fileno(file)) == 0 && rename(beside, target) == 0));
    coll_status status =
        saved ? COLL_OK : fail(COLL_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    fclose(file);
    unlink(beside);
    return status;
}

coll_status whole_file_check(const char *path)
{
    return save(path, "", 0, false);
}

FILE *whole_file_begin(whole_file *out)
{
    return out->stream = open_memstream(&out->text, &out->bytes);
}

coll_status whole_file_save(whole_file *out, const char *path)
{
    coll_status status =
        fclose(out->stream) == 0 ? save(path, out->text, out->bytes, true) : fail_for_memory();
    free(out->text);
    return status;
}

void whole_file_drop(whole_file *out)
{
    fclose(out->stream);
    free(out->text);
}
