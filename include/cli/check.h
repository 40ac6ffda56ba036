/* --check: what is right and wrong with the site's set-up, line by line. */
#ifndef JEFF_CLI_CHECK_H
#define JEFF_CLI_CHECK_H

#include "cli/pass.h"

bool check_site(struct run *run);

#endif
