/* Sizes and spans of time, as Slurm reads and writes them. */
#ifndef JEFF_SLURM_UNITS_H
#define JEFF_SLURM_UNITS_H

#include <stdbool.h>

#include "base/amount.h"
#include "base/buffer.h"

/* "1.50G", "64GB" or "4GiB" as bytes. A bare number counts in `bare_unit`. */
bool size_scan(const char **cursor, amount bare_unit, amount *bytes);
bool size_parse(const char *text, amount bare_unit, amount *bytes);

/* As sacct prints them: [D-]HH:MM:SS or MM:SS.mmm. */
bool span_scan(const char **cursor, amount *seconds);
/* As sbatch --time reads them: minutes, M:S, H:M:S, D-H, D-H:M or D-H:M:S. */
bool span_parse_limit(const char *text, amount *seconds);
/* A number and a unit: "90s", "12h", "2weeks". */
bool span_scan_with_unit(const char **cursor, amount *seconds);
/* The seconds in a unit that starts a word such as "h", "min" or "days". */
bool span_scan_unit(const char **cursor, amount *seconds);

/* "2.65 GB", exactly as seff writes it. */
void size_add(struct buffer *out, amount bytes);
/* "2.6G", for narrow columns. */
void size_add_short(struct buffer *out, amount bytes);
/* "4G" or "1500M", for sbatch; never less than `bytes`. */
void size_add_option(struct buffer *out, amount bytes);
/* [D-]HH:MM:SS, UNLIMITED or unknown. */
void span_add(struct buffer *out, amount seconds);
/* "1 hour 15 minutes" */
void span_add_words(struct buffer *out, amount seconds);

#endif
