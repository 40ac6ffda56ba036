/* What sacctmgr tells anyone of slurmdbd.conf: who may see what, and how wide a window may be. */
#ifndef JEFF_SOURCE_SLURMDBD_SETTINGS_H
#define JEFF_SOURCE_SLURMDBD_SETTINGS_H

#include "config/settings.h"
#include "source/facts/answers.h"

/* Replaces the settings. False if sacctmgr gave no answer. */
bool slurmdbd_settings_ask(struct settings *settings, struct answers *answers);

#endif
