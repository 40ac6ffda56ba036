#include "harness.h"
#include "slurm/hostlist.h"

void fuzz(char *text, size_t length)
{
	enum { WORTH_SORTING = 500 };
	struct hostlist list = {0};

	(void)length;
	const bool valid = hostlist_expand(&list, text);
	REQUIRE(valid == (list.count > 0) && list.count <= HOSTLIST_LIMIT);
	for (size_t i = 0; list.count <= WORTH_SORTING && i < list.count; i++) {
		const char *const name = hostlist_name(&list, i);
		REQUIRE(*name && strlen(name) <= HOSTLIST_NAME_LIMIT && !strpbrk(name, "[],"));
		hostlist_index(&list);
		REQUIRE(strcmp(hostlist_name(&list, hostlist_find(&list, name)), name) == 0);
	}
	hostlist_free(&list);
}
