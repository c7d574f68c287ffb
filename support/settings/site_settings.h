/* The site's defaults for the settings, from etc/libcoll/libcoll.conf. The file is read once, on
 * first use by any thread, and the result lasts as long as the process. settings.c checks the names
 * and values. This code is also compiled into the preloaded library, so it must use only libc. */
#ifndef SUPPORT_SETTINGS_SITE_SETTINGS_H
#define SUPPORT_SETTINGS_SITE_SETTINGS_H

#include "support/system/file_path.h"

enum { MOST_SITE_SETTINGS = 64 };

typedef struct site_setting {
    const char *name, *value; /* the name is converted to capitals */
    int line;
} site_setting;

typedef struct site_settings {
    file_path path;
    site_setting list[MOST_SITE_SETTINGS];
    int count;
    const char *fault; /* what is wrong with the file, or NULL */
    int faulty_line;   /* 0 if the fault concerns the whole file */
} site_settings;

/* Returns the file's contents. If there is no file, the list is empty. */
const site_settings *site_settings_get(void);
/* Returns the site's default for a setting. NULL if it has none, or if the variable is in the
 * environment, even with an empty value. */
const site_setting *site_default_in_effect(const char *name);
/* The environment's value, or else the site's, or NULL. */
const char *setting_text(const char *name);

#endif
