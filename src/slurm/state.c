#include "slurm/state.h"

#include <string.h>
#include <strings.h>

static const struct {
	const char *name;
	const char *abbreviation;
	uint32_t stored;
	bool unfinished;
	bool may_continue;
} states[STATE_COUNT] = {
	[STATE_PENDING] = {"PENDING", "PD", 0, .unfinished = true},
	[STATE_RUNNING] = {"RUNNING", "R", 1, .unfinished = true},
	[STATE_SUSPENDED] = {"SUSPENDED", "S", 2, .unfinished = true},
	[STATE_COMPLETED] = {"COMPLETED", "CD", .stored = 3},
	[STATE_CANCELLED] = {"CANCELLED", "CA", .stored = 4},
	[STATE_FAILED] = {"FAILED", "F", .stored = 5},
	[STATE_TIMEOUT] = {"TIMEOUT", "TO", .stored = 6},
	[STATE_NODE_FAIL] = {"NODE_FAIL", "NF", 7, .may_continue = true},
	[STATE_PREEMPTED] = {"PREEMPTED", "PR", 8, .may_continue = true},
	[STATE_BOOT_FAIL] = {"BOOT_FAIL", "BF", .stored = 9},
	[STATE_DEADLINE] = {"DEADLINE", "DL", .stored = 10},
	[STATE_OUT_OF_MEMORY] = {"OUT_OF_MEMORY", "OOM", .stored = 11},
	[STATE_COMPLETING] = {"COMPLETING", "CG", 0x8000, .unfinished = true},
	[STATE_STAGE_OUT] = {"STAGE_OUT", "SO", 0x800000, .unfinished = true},
	[STATE_CONFIGURING] = {"CONFIGURING", "CF", 0x4000, .unfinished = true},
	[STATE_EXPEDITING] = {"EXPEDITING", "EXPEDITING", 0x1000000, .may_continue = true},
	[STATE_RESIZING] = {"RESIZING", "RS", 0x2000, .may_continue = true},
	[STATE_REQUEUED] = {"REQUEUED", "RQ", 0x400, .may_continue = true},
	[STATE_REQUEUE_FED] = {"REQUEUE_FED", "RF", 0x100000, .may_continue = true},
	[STATE_REQUEUE_HOLD] = {"REQUEUE_HOLD", "RH", 0x800, .may_continue = true},
	[STATE_SPECIAL_EXIT] = {"SPECIAL_EXIT", "SE", 0x1000, .may_continue = true},
	[STATE_STOPPED] = {"STOPPED", "ST", 0x10000, .unfinished = true},
	[STATE_REVOKED] = {"REVOKED", "RV", .stored = 0x80000},
	[STATE_RESV_DEL_HOLD] = {"RESV_DEL_HOLD", "RD", 0x200000, .unfinished = true},
	[STATE_SIGNALING] = {"SIGNALING", "SI", 0x400000, .unfinished = true},
};

const char *state_name(enum state state)
{
	return states[state].name;
}

enum state state_from_stored(uint32_t stored)
{
	const uint32_t base = stored & 0xff;

	for (enum state flag = STATE_COMPLETING; stored != base && flag < STATE_COUNT; flag++)
		if (stored & states[flag].stored)
			return flag;
	return base <= states[STATE_OUT_OF_MEMORY].stored ? STATE_PENDING + base : STATE_UNKNOWN;
}

uint32_t state_to_stored(enum state state)
{
	return states[state].stored;
}

static bool spells(const char *name, const char *text, size_t length, bool cut)
{
	return *name == (*text & ~0x20) && strncasecmp(name, text, length) == 0 &&
	       (cut || name[length] == '\0');
}

/* Whether the accounting database can hold it. */
static bool is_accounted(enum state state)
{
	return state < STATE_COMPLETING || state == STATE_RESIZING || state == STATE_REQUEUED ||
	       state == STATE_REVOKED;
}

enum state state_from_text(const char *text, size_t length, bool cut)
{
	enum state found = STATE_UNKNOWN;

	for (enum state state = STATE_PENDING; length && state < STATE_COUNT; state++) {
		if (!cut && (spells(states[state].name, text, length, false) ||
			     spells(states[state].abbreviation, text, length, false)))
			return state;
		if (cut && is_accounted(state) && spells(states[state].name, text, length, true)) {
			if (found != STATE_UNKNOWN)
				return STATE_UNKNOWN;
			found = state;
		}
	}
	return found;
}

bool state_is_unfinished(enum state state)
{
	return states[state].unfinished;
}

bool state_may_continue(enum state state)
{
	return states[state].may_continue;
}
