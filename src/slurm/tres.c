#include "slurm/tres.h"

#include <stdio.h>

#include "base/scan.h"
#include "slurm/units.h"

#define NAMED(text) text, sizeof(text) - 1

static const struct {
	const char *name;
	size_t length;
} names[TRES_KIND_COUNT] = {
	[TRES_CPU] = {NAMED("cpu")},
	[TRES_MEMORY] = {NAMED("mem")},
	[TRES_ENERGY] = {NAMED("energy")},
	[TRES_NODE] = {NAMED("node")},
	[TRES_BILLING] = {NAMED("billing")},
	[TRES_DISK] = {NAMED("fs/disk")},
	[TRES_VIRTUAL_MEMORY] = {NAMED("vmem")},
	[TRES_GPU] = {NAMED("gres/gpu")},
	[TRES_TYPED_GPU] = {NAMED("gres/gpu:")},
	[TRES_GPU_MEMORY] = {NAMED("gres/gpumem")},
	[TRES_GPU_USE] = {NAMED("gres/gpuutil")},
	[TRES_SHARD] = {NAMED("gres/shard")},
	[TRES_MPS] = {NAMED("gres/mps")},
};

static const enum tres_kind fixed_ids[] = {
	[1] = TRES_CPU,	    [2] = TRES_MEMORY, [3] = TRES_ENERGY,	  [4] = TRES_NODE,
	[5] = TRES_BILLING, [6] = TRES_DISK,   [7] = TRES_VIRTUAL_MEMORY,
};

static enum tres_kind kind_of_name(const char *name, size_t length)
{
	for (enum tres_kind kind = TRES_CPU; kind < TRES_KIND_COUNT; kind++) {
		const size_t wanted = names[kind].length;
		if ((length == wanted ||
		     (length > wanted &&
		      (kind == TRES_TYPED_GPU || (kind >= TRES_SHARD && name[wanted] == ':')))) &&
		    (*name | 0x20) == *names[kind].name &&
		    strncasecmp(name, names[kind].name, wanted) == 0)
			return kind;
	}
	return TRES_OTHER;
}

/* Notes the type of a GPU on the way. */
static enum tres_kind kind_of_id(uint64_t id, const struct tres_ids *ids, struct tres *tres)
{
	if (id < COUNT_OF(fixed_ids))
		return fixed_ids[id];
	for (size_t i = 0; id > 1000 && i < ids->count; i++) {
		if (ids->items[i].id != id)
			continue;
		if (ids->items[i].kind == TRES_TYPED_GPU && !tres->gpu_type)
			tres->gpu_type = ids->items[i].gpu_type;
		return ids->items[i].kind;
	}
	return TRES_OTHER;
}

void tres_ids_add(struct tres_ids *ids, uint64_t id, const char *name)
{
	struct tres_id added = {.id = id, .kind = kind_of_name(name, strlen(name))};

	if (added.kind == TRES_TYPED_GPU)
		snprintf(added.gpu_type, sizeof added.gpu_type, "%s",
			 name + names[TRES_TYPED_GPU].length);
	if (added.kind >= TRES_GPU)
		*LIST_ADD(ids) = added;
}

bool tres_ids_track_gpus(const struct tres_ids *ids)
{
	for (size_t i = 0; i < ids->count; i++)
		if (ids->items[i].kind == TRES_GPU)
			return true;
	return false;
}

static void clear(struct tres *tres)
{
#pragma GCC unroll 16
	for (size_t kind = 0; kind < TRES_KIND_COUNT; kind++)
		tres->of[kind] = UNKNOWN;
	tres->gpu_type = NULL;
}

/* Sentinels and wrapped subtractions all lie in the top half of 64 bits. */
static void store(struct tres *tres, enum tres_kind kind, amount value)
{
	if (value < 0x1p63)
		tres->of[kind] = kind == TRES_TYPED_GPU ? sum_known(tres->of[kind], value) : value;
}

static const char *next_item(const char *at)
{
	while (*at && *at != ',')
		at++;
	return *at ? at + 1 : NULL;
}

void tres_from_stored(struct tres *tres, const char *text, enum tres_meaning meaning,
		      const struct tres_ids *ids)
{
	clear(tres);
	for (const char *at = text; at; at = next_item(at)) {
		uint64_t id;
		uint64_t count;
		if (scan_u64(&at, &id) && scan_char(&at, '=') && scan_u64(&at, &count) &&
		    (!*at || *at == ','))
			store(tres, kind_of_id(id, ids, tres), (amount)count);
	}
	if (meaning == TRES_ALLOCATED)
		tres->of[TRES_MEMORY] *= MIB;
	else if (meaning == TRES_USED)
		tres->of[TRES_CPU] *= MICROSECONDS / 1000;
}

/* Commas part the items, so the scanners must not take one for a decimal comma. */
static amount read_value(const char *text, size_t length, enum tres_kind kind,
			 enum tres_meaning meaning)
{
	const bool is_time = kind == TRES_CPU && meaning == TRES_USED;
	const amount unit = kind == TRES_MEMORY && meaning == TRES_ALLOCATED ? MIB : 1;
	const char *at = text;
	amount value;

	if (!(is_time ? span_scan(&at, &value) : size_scan(&at, unit, &value)) ||
	    at != text + length)
		return UNKNOWN;
	return is_time ? value * MICROSECONDS : value;
}

void tres_from_text(struct tres *tres, const char *text, enum tres_meaning meaning)
{
	clear(tres);
	for (const char *item = text; item;) {
		const char *equals = item;
		while (*equals && *equals != '=' && *equals != ',')
			equals++;
		const char *const next = next_item(equals);
		const enum tres_kind kind = kind_of_name(item, (size_t)(equals - item));
		if (kind != TRES_OTHER && *equals == '=') {
			const size_t length =
				next ? (size_t)(next - equals - 2) : strlen(equals + 1);
			store(tres, kind, read_value(equals + 1, length, kind, meaning));
			if (kind == TRES_TYPED_GPU && !tres->gpu_type)
				tres->gpu_type = item + names[kind].length;
		}
		item = next;
	}
}

const char *tres_find_text(const char *text, const char *name, size_t *length)
{
	for (const char *at = text; at; at = next_item(at)) {
		if (scan_word(&at, name) && scan_char(&at, '=')) {
			*length = strcspn(at, ",");
			return at;
		}
	}
	return NULL;
}

static void set_if_known(amount *field, amount value)
{
	*field = or_else(value, *field);
}

void tres_to_allocation(const struct tres *tres, struct allocation *allocation)
{
	/* Nothing runs on no nodes, and much is divided by their number. */
	allocation->nodes =
		or_else(if_positive(allocation->nodes), if_positive(tres->of[TRES_NODE]));
	set_if_known(&allocation->cpus, tres->of[TRES_CPU]);
	set_if_known(&allocation->memory, tres->of[TRES_MEMORY]);
	/* Slurm leaves out counts of zero, and "gpu" already includes the typed counts. */
	if (known(tres->of[TRES_CPU]))
		allocation->gpus =
			or_else(tres->of[TRES_GPU], or_else(tres->of[TRES_TYPED_GPU], 0));
}

void tres_to_gpu_kind(const struct tres *tres, struct gpu_kind *kind)
{
	if (tres->gpu_type)
		snprintf(kind->type, sizeof kind->type, "%.*s", (int)strcspn(tres->gpu_type, "="),
			 tres->gpu_type);
	kind->shared |= tres->of[TRES_SHARD] > 0 || tres->of[TRES_MPS] > 0;
}

void tres_to_step_totals(const struct tres *tres, struct step *step)
{
	set_if_known(&step->sampled_cpu.total, tres->of[TRES_CPU]);
	set_if_known(&step->memory.total, tres->of[TRES_MEMORY]);
	set_if_known(&step->disk_read, tres->of[TRES_DISK]);
	set_if_known(&step->gpu_use, tres->of[TRES_GPU_USE]);
	set_if_known(&step->gpu_memory, tres->of[TRES_GPU_MEMORY]);
}

void tres_to_step_most(const struct tres *tres, struct step *step)
{
	set_if_known(&step->sampled_cpu.most, tres->of[TRES_CPU]);
	set_if_known(&step->memory.most, tres->of[TRES_MEMORY]);
	set_if_known(&step->max_virtual_memory, tres->of[TRES_VIRTUAL_MEMORY]);
	/* While a step runs, its totals are the present values and only these are peaks. */
	step->gpu_use = larger(step->gpu_use, tres->of[TRES_GPU_USE]);
	step->gpu_memory = larger(step->gpu_memory, tres->of[TRES_GPU_MEMORY]);
}

void tres_to_step_least(const struct tres *tres, struct step *step)
{
	set_if_known(&step->sampled_cpu.least, tres->of[TRES_CPU]);
	set_if_known(&step->memory.least, tres->of[TRES_MEMORY]);
	set_if_known(&step->least_gpu_use, tres->of[TRES_GPU_USE]);
}
