/* The states of jobs and steps. */
#ifndef JEFF_SLURM_STATE_H
#define JEFF_SLURM_STATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum state {
	STATE_UNKNOWN,
	STATE_PENDING,
	STATE_RUNNING,
	STATE_SUSPENDED,
	STATE_COMPLETED,
	STATE_CANCELLED,
	STATE_FAILED,
	STATE_TIMEOUT,
	STATE_NODE_FAIL,
	STATE_PREEMPTED,
	STATE_BOOT_FAIL,
	STATE_DEADLINE,
	STATE_OUT_OF_MEMORY,
	/* Slurm stores the rest as flags, which win over the states above in this order. */
	STATE_COMPLETING,
	STATE_STAGE_OUT,
	STATE_CONFIGURING,
	STATE_EXPEDITING,
	STATE_RESIZING,
	STATE_REQUEUED,
	STATE_REQUEUE_FED,
	STATE_REQUEUE_HOLD,
	STATE_SPECIAL_EXIT,
	STATE_STOPPED,
	STATE_REVOKED,
	STATE_RESV_DEL_HOLD,
	STATE_SIGNALING,
	STATE_COUNT
};

#define STATE_BIT(state) (UINT32_C(1) << (state))

/* Null for STATE_UNKNOWN. */
const char *state_name(enum state state);
enum state state_from_stored(uint32_t stored);
uint32_t state_to_stored(enum state state);
/* A name or sacct's abbreviation, in any case. With `cut`, the start of just one name. */
enum state state_from_text(const char *text, size_t length, bool cut);
/* Waiting or under way, so that figures are still to come. */
bool state_is_unfinished(enum state state);
/* Slurm may have put the job back in the queue, so another run can follow. */
bool state_may_continue(enum state state);

#endif
