/* Keeps a record that is mostly zeros in little room. Its size must be a multiple of 8. */
#ifndef JEFF_BASE_SQUEEZE_H
#define JEFF_BASE_SQUEEZE_H

#include "base/buffer.h"

/* Appends to `out`. Equal records give equal bytes. */
void squeeze(struct buffer *out, const void *record, size_t size);
void unsqueeze(void *record, size_t size, const char *squeezed);

#endif
