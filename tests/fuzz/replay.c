/* Stands in for libFuzzer, so that any compiler can run a harness on the files that are named. */
#include <stdio.h>

#include "harness.h"

int main(int argc, char **argv)
{
	static uint8_t bytes[1024 * 1024];

	for (int i = 1; i < argc; i++) {
		FILE *const file = fopen(argv[i], "rbe");
		REQUIRE(file);
		const size_t length = fread(bytes, 1, sizeof bytes, file);
		REQUIRE(feof(file));
		fclose(file);
		fprintf(stderr, "%s\n", argv[i]);
		LLVMFuzzerTestOneInput(bytes, length);
	}
	return 0;
}
