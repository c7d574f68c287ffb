/* The site's defaults for the settings, from etc/libcoll/libcoll.conf. This too uses libc alone. */
#ifndef SUPPORT_SETTINGS_SITE_SETTINGS_H
#define SUPPORT_SETTINGS_SITE_SETTINGS_H

#include "support/system/file_path.h"

enum { MOST_SITE_SETTINGS = 64 };

typedef struct site_setting {
    const char *name, *value; /* the name in capitals */
    int line;
} site_setting;

typedef struct site_settings {
    file_path path;
    site_setting list[MOST_SITE_SETTINGS];
    int count;
    const char *fault; /* or NULL */
    int faulty_line;   /* 0 for the whole file */
} site_settings;

/* The file is read once. Without one there are no defaults. */
const site_settings *site_settings_get(void);
/* NULL if the site has none, or if the environment has the name, be it empty. */
const site_setting *site_default_in_effect(const char *name);
/* The environment's value, or else the site's, or NULL. */
const char *setting_text(const char *name);

#endif
