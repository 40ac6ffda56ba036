/* Sentences with figures in them. */
#ifndef JEFF_ANALYSIS_PHRASE_H
#define JEFF_ANALYSIS_PHRASE_H

#include "base/amount.h"
#include "base/buffer.h"
#include "slurm/job.h"

/*
 * Adds `text` with each of these replaced by the next value, or by "unknown":
 *   {n} 12   {x} 1.5   {%} 48%   {%%} 48.11%   {size} 2.65 GB   {clock} 00:30:00
 *   {span} 30 minutes, cut to two units   {limit} 1 day 23 hours 59 minutes
 * {s} is the plural ending for the last {n}.
 */
#define phrase(out, text, ...) phrase_add(out, text, (const amount[]){__VA_ARGS__})
void phrase_add(struct buffer *out, const char *text, const amount *values);

/* "step 3", "the batch script" */
void phrase_add_step(struct buffer *out, const struct step *step);

#endif
