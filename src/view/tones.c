#include "view/tones.h"

#define DANGER_FROM 90.0

enum tone tone_of_gravity(enum gravity gravity)
{
	return gravity == GRAVITY_DANGER  ? TONE_DANGER
	       : gravity == GRAVITY_WASTE ? TONE_WASTE
					  : TONE_PLAIN;
}

static enum tone tone_of_state(enum state state)
{
	if (state == STATE_COMPLETED)
		return TONE_PLAIN;
	if (state_is_unfinished(state))
		return TONE_BUSY;
	return state == STATE_CANCELLED || state == STATE_REQUEUED || state == STATE_PREEMPTED
		       ? TONE_FAINT
		       : TONE_DANGER;
}

static enum tone tone_of_findings(uint32_t set)
{
	enum gravity gravest = GRAVITY_NOTE;

	for (const struct finding *finding; (finding = findings_next(&set));)
		gravest = finding->gravity > gravest ? finding->gravity : gravest;
	return tone_of_gravity(gravest);
}

/* Little use is no waste in a run that was too short to tell, or is not over. */
static enum tone tone_of_use(const struct row *row, amount percent, amount waste_below)
{
	const struct assessment *const assessment = &row->assessment;
	const bool telling = assessment->job->elapsed >= assessment->policy->min_elapsed &&
			     !assessment->usage.shortfall;

	return telling && percent < waste_below ? TONE_WASTE : TONE_PLAIN;
}

enum tone tone_of_cell(const struct column *column, const struct row *row, struct value value)
{
	const struct assessment *const assessment = &row->assessment;
	const amount memory = or_else(assessment->usage.node_memory_efficiency, value.number);

	if (!value_is_known(column->type, value))
		return TONE_FAINT;
	if (column->type == TYPE_LIST)
		return tone_of_findings(assessment->findings);
	if (column->flags & JUDGE_STATE)
		return tone_of_state(assessment->job->state);
	if (column->flags & JUDGE_USE)
		return tone_of_use(row, value.number, 50);
	if (column->flags & JUDGE_MEMORY)
		return memory >= DANGER_FROM ? TONE_DANGER : tone_of_use(row, memory, 30);
	if (!(column->flags & JUDGE_TIME))
		return TONE_PLAIN;
	return value.number >= DANGER_FROM
		       ? TONE_DANGER
		       : tone_of_use(row, value.number,
				     assessment->job->state == STATE_COMPLETED ? 10 : 0);
}
