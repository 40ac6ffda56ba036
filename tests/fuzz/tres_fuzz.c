/* Lists of resources, as the database stores them and as sacct prints them. */
#include <stdlib.h>

#include "harness.h"
#include "slurm/tres.h"

static void check(const struct tres *tres)
{
	for (size_t kind = 0; kind < TRES_KIND_COUNT; kind++)
		REQUIRE(!(tres->of[kind] < 0) && tres->of[kind] != UNLIMITED);
}

void fuzz(char *text, size_t length)
{
	struct tres_ids ids = {0};
	struct tres tres;
	size_t found_length;

	tres_ids_add(&ids, 1001, "gres/gpu");
	tres_ids_add(&ids, 1002, text);
	for (enum tres_meaning meaning = TRES_ALLOCATED; meaning <= TRES_POSITIONS; meaning++) {
		tres_from_stored(&tres, text, meaning, &ids);
		check(&tres);
		tres_from_text(&tres, text, meaning);
		check(&tres);
	}
	const char *const found = tres_find_text(text, "mem", &found_length);
	REQUIRE(!found || found + found_length <= text + length);
	free(ids.items);
}
