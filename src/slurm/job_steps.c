/* Finding, adding and changing a job's steps, whether they are plain or packed. */
#include "slurm/packed_steps.h"

static struct step_batch *batch_of(const struct job *job, size_t index)
{
	return &job->batches[(index - PLAIN_STEPS) / BATCH_STEPS];
}

static size_t place_in_batch(size_t index)
{
	return (index - PLAIN_STEPS) % BATCH_STEPS;
}

const struct step *job_unpack_step(const struct job *job, size_t index, struct step *room)
{
	const struct step_batch *const batch = batch_of(job, index);

	if (batch->open)
		return &batch->open->steps[place_in_batch(index)];
	packed_steps_get(batch->packed, place_in_batch(index), room);
	return room;
}

size_t job_skip_usual_batches(const struct job *job, size_t index)
{
	while (index < job->step_count && batch_of(job, index)->packed &&
	       packed_steps_are_usual(batch_of(job, index)->packed))
		index += BATCH_STEPS - place_in_batch(index);
	return index;
}

size_t job_step_with_id(const struct job *job, int32_t id)
{
	for (size_t i = 0; i < job->step_count; i = id < 0 ? job_next_unusual(job, i) : i + 1)
		if (JOB_STEP(job, i)->id == id)
			return i;
	return NO_STEP;
}

static struct open_batch *new_open_batch(struct arena *arena)
{
	const struct arena before = *arena;
	struct open_batch *const open = arena_take(arena, sizeof *open);

	open->before = before;
	return open;
}

struct step *job_step_to_change(struct job *job, size_t index, struct arena *arena)
{
	if (index < PLAIN_STEPS)
		return &job->steps[index];
	struct step_batch *const batch = batch_of(job, index);

	if (!batch->open) {
		struct open_batch *const open = new_open_batch(arena);

		for (size_t i = 0; i < steps_in_batch(job, (size_t)(batch - job->batches)); i++)
			packed_steps_get(batch->packed, i, &open->steps[i]);
		*batch = (struct step_batch){.open = open};
	}
	return &batch->open->steps[place_in_batch(index)];
}

static void *grown_copy(struct arena *arena, const void *items, size_t size, size_t new_size)
{
	void *const copy = arena_take(arena, new_size);

	return size ? memcpy(copy, items, size) : copy;
}

static void make_room(struct job *job, struct arena *arena)
{
	const size_t count = job->step_count;
	const size_t room = 2 * count + 2;

	if (count < PLAIN_STEPS) {
		job->step_room = room < PLAIN_STEPS ? room : PLAIN_STEPS;
		job->steps = grown_copy(arena, job->steps, count * sizeof *job->steps,
					job->step_room * sizeof *job->steps);
	} else {
		/* So the list never grows inside a batch, whose packing would take it back. */
		job->step_room = PLAIN_STEPS + batches_for(room) * BATCH_STEPS;
		job->batches =
			grown_copy(arena, job->batches, batches_for(count) * sizeof *job->batches,
				   batches_for(room) * sizeof *job->batches);
	}
}

struct step *job_add_step(struct job *job, struct arena *arena)
{
	const size_t index = job->step_count;

	if (index >= job->step_room)
		make_room(job, arena);
	if (index >= PLAIN_STEPS && place_in_batch(index) == 0)
		*batch_of(job, index) = (struct step_batch){.open = new_open_batch(arena)};
	struct step *const step = job_step_to_change(job, index, arena);

	job->step_count++;
	return step;
}

void job_pack_full_batch(struct job *job, struct arena *arena)
{
	const size_t last = job->step_count - 1;

	if (job->step_count <= PLAIN_STEPS || place_in_batch(last) != BATCH_STEPS - 1)
		return;
	struct step_batch *const batch = batch_of(job, last);
	struct buffer packed = {0};

	packed_steps_add(&packed, batch->open->steps, BATCH_STEPS);
	arena_rewind(arena, batch->open->before);
	*batch = (struct step_batch){
		.packed = grown_copy(arena, packed.bytes, packed.length, packed.length)};
	buffer_free(&packed);
}

void job_add_steps(struct job *job, struct job *const *others, size_t count, struct arena *arena)
{
	size_t added = 0;

	for (struct job *const *other = others; other < others + count; other++) {
		for (size_t i = 0; i < (*other)->step_count; i++) {
			*job_add_step(job, arena) = *JOB_STEP(*other, i);
			/* Since an older batch began, others may have used the arena. */
			if (++added >= BATCH_STEPS)
				job_pack_full_batch(job, arena);
		}
	}
}

void job_take_steps(struct job *job, const struct job *from)
{
	job->steps = from->steps;
	job->batches = from->batches;
	job->step_count = from->step_count;
	job->step_room = from->step_room;
}

void job_close_steps(struct job *job, struct arena *arena)
{
	for (size_t i = 0; known(job->end) && i < job->step_count; i = job_next_unusual(job, i)) {
		if (!JOB_STEP(job, i)->open)
			continue;
		struct step *const step = job_step_to_change(job, i, arena);

		step->state = job->state;
		step->end = job->end;
		step->elapsed = not_negative(job->end - step->start);
	}
}
