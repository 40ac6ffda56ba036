/*
 * A site whose files and programs say what the input says. Each part of the input starts with a
 * line "$ WORDS". It is the text of any file whose path holds WORDS, and the output of any command
 * that does. After "$! WORDS" the command fails with that message, and after "$~ WORDS" it hangs.
 * Of parts with the same WORDS, the next takes over every ten minutes. Other files and programs do
 * not exist. The site's jobs are those in site.c, but with --source=sacct they are the lines of
 * "$ sacct -P", as in JobID=1|State=FAILED. A CR there is a new line.
 */
#ifndef JEFF_TESTS_SITE_H
#define JEFF_TESTS_SITE_H

#include "cli/options.h"
#include "harness.h"

/* Cuts `text`, which must last until site_end(), short at its first part. */
void site_begin(char *text);
void site_end(void);
/* Adds that to sbatch's options for every job. */
void site_submit_with(const char *sbatch_options);
/* As jeff would, and checks the output. False if it fails. */
bool site_show(struct options *options, struct output *output);
/* The same for arguments that blanks separate. The caller frees the text that it returns. */
struct buffer site_run(const char *arguments);
/* The same, with no use for the text. */
void site_try(const char *arguments);

#endif
