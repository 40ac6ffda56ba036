#include "support.h"

#include <stdlib.h>

#include "slurm/tres.h"

struct reading {
	const char *text;
	enum tres_meaning meaning;
	enum tres_kind kind;
	amount value;
};

static void reads_the_database(void **state)
{
	static const struct reading rows[] = {
		{"1=8,2=32000", TRES_ALLOCATED, TRES_CPU, 8},
		{"1=8,2=32000", TRES_ALLOCATED, TRES_MEMORY, 32000 * MIB},
		{"1=8010,2=5", TRES_USED, TRES_CPU, 8010000},
		{"1=8010,2=5", TRES_USED, TRES_MEMORY, 5},
		{"1=3,2=0", TRES_POSITIONS, TRES_CPU, 3},
		{"1007=2,1001=9", TRES_ALLOCATED, TRES_GPU, 2},
		{"1008=2,1009=1", TRES_ALLOCATED, TRES_TYPED_GPU, 3},
		{",x,1=,=2,4=1", TRES_ALLOCATED, TRES_NODE, 1},
		{"3=18446744073709551614", TRES_USED, TRES_ENERGY, UNKNOWN},
		{"2=-1", TRES_USED, TRES_MEMORY, UNKNOWN},
		{"2=12x", TRES_USED, TRES_MEMORY, UNKNOWN},
		{NULL, TRES_USED, TRES_CPU, UNKNOWN},
	};
	struct tres_ids ids = {0};
	struct tres tres;

	(void)state;
	tres_ids_add(&ids, 1001, "gres/shard");
	tres_ids_add(&ids, 1008, "gres/gpu:a100");
	tres_ids_add(&ids, 1009, "gres/gpu:1g.5gb");
	assert_false(tres_ids_track_gpus(&ids));
	tres_ids_add(&ids, 1007, "gres/gpu");
	assert_true(tres_ids_track_gpus(&ids));
	FOR_EACH(row, rows) {
		tres_from_stored(&tres, row->text, row->meaning, &ids);
		assert_amount_for(row->text ? row->text : "null", tres.of[row->kind], row->value);
	}
	free(ids.items);
}

static void reads_sacct(void **state)
{
	static const struct reading rows[] = {
		{"billing=2,cpu=2,mem=1.50G", TRES_ALLOCATED, TRES_MEMORY, 1.5 * GIB},
		{"mem=300,node=1", TRES_ALLOCATED, TRES_MEMORY, 300 * MIB},
		{"vmem=9K,mem=300", TRES_USED, TRES_MEMORY, 300},
		{"cpu=1-00:00:08", TRES_USED, TRES_CPU, (DAY + 8) * MICROSECONDS},
		{"gres/gpumem=2G,gres/gpuutil=97", TRES_USED, TRES_GPU_USE, 97},
		{"gres/gpumem=2G,gres/gpuutil=97", TRES_USED, TRES_GPU, UNKNOWN},
		{"cpu=2,mem=30+", TRES_ALLOCATED, TRES_MEMORY, UNKNOWN},
		{"cpu=,mem", TRES_ALLOCATED, TRES_CPU, UNKNOWN},
		{"mem=16E", TRES_USED, TRES_MEMORY, UNKNOWN},
		{"cpu=213503982334-14:25:51", TRES_USED, TRES_CPU, UNKNOWN},
	};
	struct tres tres;

	(void)state;
	FOR_EACH(row, rows) {
		tres_from_text(&tres, row->text, row->meaning);
		assert_amount_for(row->text, tres.of[row->kind], row->value);
	}
}

static void gpus_are_counted_once(void **state)
{
	static const struct {
		const char *text;
		amount gpus;
	} rows[] = {
		{"cpu=1,gres/gpu:a100=2,gres/gpu=2", 2},
		{"cpu=1,gres/gpu:a100=2,gres/gpu:v100=1", 3},
		{"cpu=1", 0},
		{"", UNKNOWN},
	};

	(void)state;
	FOR_EACH(row, rows) {
		struct allocation allocation = job_blank.allocated;
		struct tres tres;
		tres_from_text(&tres, row->text, TRES_ALLOCATED);
		tres_to_allocation(&tres, &allocation);
		assert_amount_for(row->text, allocation.gpus, row->gpus);
		assert_unknown(allocation.memory);
	}
}

static void finds_a_whole_name(void **state)
{
	size_t length = 0;

	(void)state;
	assert_string_equal(tres_find_text("vmem=a,memx=b,mem=n02,x=y", "mem", &length), "n02,x=y");
	assert_int_equal(length, 3);
	assert_null(tres_find_text("vmem=a,mem", "mem", &length));
	assert_null(tres_find_text(NULL, "mem", &length));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_the_database),
		cmocka_unit_test(reads_sacct),
		cmocka_unit_test(gpus_are_counted_once),
		cmocka_unit_test(finds_a_whole_name),
	};

	return cmocka_run_group_tests_name("tres", tests, NULL, NULL);
}
